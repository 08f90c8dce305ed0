/** In milliseconds from the input event. */
export interface Lap {
  /** To the painting of the first change. */
  answer: number;
  /** To the painting of the view once no request or job is left, or until the patience ran out. */
  settled: number;
  /** The longest time without a frame, in which a further click would have waited. */
  freeze: number;
  ranJob: boolean;
  /** A job is still running. */
  unfinished: boolean;
}

/** Runs in the page before the app does, so it may use nothing outside itself. */
export function installStopwatch() {
  const QUIET_FRAMES = 2;
  /** These show a press by themselves, without a change to the document. */
  const SELF_PAINTING = 'input, select, textarea';
  let [requests, lastAnswer, jobs, stateText] = [0, 0, [], ''];
  let input = null;

  const send = fetch;
  window.fetch = async (...args) => {
    requests++;
    try {
      const response = await send(...args);
      // The request is under way until its body has been read.
      const read = response.json.bind(response);
      response.json = () => {
        requests++;
        return read().finally(() => (requests--, (lastAnswer = performance.now())));
      };
      return response;
    } finally {
      requests--;
      lastAnswer = performance.now();
    }
  };

  window.EventSource = class extends EventSource {
    constructor(url) {
      super(url);
      this.addEventListener('message', ({ data }) => {
        if (data.startsWith('{"type":"points"')) return;
        if (data.startsWith('{"type":"jobs"')) jobs = JSON.parse(data).jobs;
        else stateText = data;
        lastAnswer = performance.now();
      });
    }
  };

  /** Resolves just after the next frame has been painted. */
  const painted = () =>
    new Promise<number>((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(null);
      }),
    );

  let changedAt = Infinity;
  new MutationObserver(() => (changedAt = Math.min(changedAt, performance.now()))).observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });

  // Chromium's own timing of an event reaches to the screen, and so includes the work of other threads.
  let presented = [];
  new PerformanceObserver((list) => presented.push(...list.getEntries())).observe({
    type: 'event',
    durationThreshold: 16,
  });

  async function follow(start, patience): Promise<Lap> {
    const lap = { answer: 0, settled: 0, freeze: 0, ranJob: false, unfinished: false };
    let [first, previous, quiet] = [0, start, 0];
    while (quiet < QUIET_FRAMES && !lap.unfinished) {
      const now = await painted();
      first ||= now - start;
      if (changedAt < now) lap.answer ||= now - start;
      lap.freeze = Math.max(lap.freeze, now - previous);
      lap.ranJob ||= jobs.length > 0;
      lap.unfinished = jobs.length > 0 && now - start > patience;
      // A run is announced a little before its job.
      const waiting = requests > 0 || jobs.length > 0 || stateText.includes('"state":"running"');
      if (waiting || lastAnswer > previous || previous === start) [lap.settled, quiet] = [now - start, 0];
      else quiet++;
      previous = now;
    }
    const onScreen = presented
      .filter(({ startTime }) => startTime >= start - 1)
      .map(({ duration }) => duration);
    lap.answer = Math.max(lap.answer || first, ...onScreen);
    return { ...lap, settled: Math.max(lap.settled, lap.answer) };
  }

  for (const type of ['pointerdown', 'keydown', 'input']) {
    addEventListener(type, (event) => input?.(event), { capture: true });
  }

  window.stopwatch = {
    /** Times the next input event. `lap` then resolves to the result. */
    arm(patience) {
      this.lap = new Promise((resolve) => {
        input = ({ timeStamp, target }) => {
          [input, presented] = [null, []];
          changedAt = target.matches(SELF_PAINTING) ? timeStamp : Infinity;
          resolve(follow(timeStamp, patience));
        };
      });
    },
    settle: () => follow(performance.now(), Infinity),
    analysis: () => JSON.stringify(JSON.parse(stateText).state.analysis),
    jobs: () => jobs.length,
    painted,
  };
}

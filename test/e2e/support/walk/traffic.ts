// What a window asked of the engine, what it was told, and what it told the user.
import { expect } from '@playwright/test';

/** Calls whose answer follows from the analysis and the files alone. */
const VIEWS = [
  ...[
    'overview',
    'columnStatistics',
    'labelValues',
    'histograms',
    'separations',
    'sampleHistograms',
    'density',
  ],
  ...['scatter', 'rowPage', 'cutFlow', 'previewExpression', 'dataFindings', 'chosenCut', 'review'],
];
/** Calls that may change the analysis. */
const EDITS = /^(edit|undo|redo|open|change|set|rename|expand|drop|adopt|recover|reload|merge|new|auto)/;
const QUIET_MS = 250;

/** In the page: notes every alert, however briefly it is shown. */
function noteAlerts() {
  const alerts = (globalThis.alertsShown = new Set());
  new MutationObserver(() => {
    for (const alert of document.querySelectorAll('[role=alert]')) alerts.add(alert.textContent);
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

export class Traffic {
  #page;
  #pending = new Set();
  #lastActive = 0;
  /** Each has the call's `name`, `input` and `status`, its `answer`, and when it was `sent`. */
  #calls = [];

  static async of(page) {
    await page.addInitScript(noteAlerts);
    return new Traffic(page);
  }

  constructor(page) {
    this.#page = page;
    page.on('request', (request) => request.method() === 'POST' && void this.#follow(request));
    page.on('domcontentloaded', () => this.#pending.clear());
  }

  async #follow(request) {
    const call = {
      name: request.url().split('/').at(-1),
      input: request.postDataJSON(),
      sent: performance.now(),
    };
    this.#pending.add(call);
    try {
      const response = await request.response();
      this.#calls.push({ ...call, status: response.status(), answer: await response.json() });
    } catch {
      // The engine was killed, or the page has gone.
    }
    this.#pending.delete(call);
    this.#lastActive = performance.now();
  }

  /** Waits until no request or job is under way. A loop of requests never gets there. */
  async quiet() {
    this.#lastActive = performance.now();
    const activity = async () => {
      if ((await this.#page.getByRole('progressbar').count()) > 0) this.#lastActive = performance.now();
      const isQuiet = this.#pending.size === 0 && performance.now() - this.#lastActive > QUIET_MS;
      return isQuiet ? 'quiet' : [...this.#pending, ...this.#calls.slice(-3)].map(({ name }) => name).join();
    };
    await expect.poll(activity, { intervals: [50], timeout: 120_000 }).toBe('quiet');
  }

  /** Since the last time: the views' answers for today's analysis, and the failures that no alert told. */
  async take() {
    const calls = this.#calls.splice(0);
    const since = Math.max(0, ...calls.filter(({ name }) => EDITS.test(name)).map(({ sent }) => sent));
    const alerts = await this.#page.evaluate(() => [...globalThis.alertsShown].join('\n'));
    // A view drops the answer to a question that it has since replaced.
    const isLast = (call) => calls.every(({ name, sent }) => name !== call.name || sent <= call.sent);
    const isUnseen = (call) =>
      call.answer.cause !== 'cancelled' &&
      call.sent >= since &&
      isLast(call) &&
      !alerts.includes(call.answer.message);
    return {
      answers: calls.filter(
        ({ name, status, sent }) => status === 200 && VIEWS.includes(name) && sent > since,
      ),
      unseen: calls.filter((call) => call.status >= 500 || (call.status >= 400 && isUnseen(call))),
    };
  }
}

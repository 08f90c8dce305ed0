import { SvelteMap } from 'svelte/reactivity';
import { type Analysis, emptyAnalysis } from '../../src-main/contract/analysis.ts';
import type { EngineEvent, EngineState, JobStatus } from '../../src-main/contract/api.ts';
import { NO_AUTO } from '../../src-main/contract/auto.ts';
import type { EditApi } from '../../src-main/contract/data/calls.ts';
import type { Edit } from '../../src-main/contract/data/edits.ts';
import { agreesToUnblind } from './blinding.ts';
import { type CallInput, editInTurn } from './client.ts';
import { restoreViews } from './remembered.svelte.ts';

const POINTS_INTERVAL_MS = 100;

/** The window's copy of the engine's state. It changes only when the engine says so. */
class Session {
  #state = $state.raw<EngineState | null>(null);
  #events: EventSource | undefined;
  #reconnections = $state(0);

  readonly #gathered = new SvelteMap<string, unknown[]>();

  jobs = $state.raw<JobStatus[]>([]);
  connected = $state(true);
  /** The live points of each run, by its ID. */
  readonly points = new SvelteMap<string, unknown[]>();

  /** Keeps its identity while it is unchanged, so that a run's progress redraws nothing that reads it. */
  analysis = $state.raw(emptyAnalysis());
  readonly ready = $derived(this.#state !== null);
  readonly runs = $derived(this.#state?.runs ?? []);
  readonly auto = $derived(this.#state?.auto ?? NO_AUTO);
  readonly canUndo = $derived(this.#state?.canUndo ?? false);
  readonly canRedo = $derived(this.#state?.canRedo ?? false);
  readonly file = $derived(
    this.#state?.session ?? { id: '', path: null, unsaved: false, epoch: 0, views: {} },
  );
  /** Rises when all that the window has fetched may be out of date. */
  readonly epoch = $derived(this.file.epoch + this.#reconnections);
  readonly hasSamples = $derived(this.analysis.samples.length > 0);

  connect(): void {
    this.#events?.close();
    const events = (this.#events = new EventSource('/api/events'));
    // Over SSH the engine may come back, and whatever failed meanwhile is then asked for again.
    events.onopen = () => {
      if (!this.connected) this.#reconnections++;
      this.connected = true;
    };
    events.onerror = () => {
      this.connected = false;
      this.jobs = [];
    };
    events.onmessage = ({ data }) => this.#receive(JSON.parse(data) as EngineEvent);
  }

  /** One undoable step. A function gets the analysis as all earlier edits left it, so quick clicks add up. */
  edit(change: Edit | ((analysis: Analysis) => Edit)): Promise<void> {
    const input = (): { edit: Edit } => ({
      edit: typeof change === 'function' ? change(this.analysis) : change,
    });
    return editInTurn('edit', input, this.adopt);
  }

  /** The same for an edit that looks at the files. */
  editBy<Name extends keyof EditApi>(
    name: Name,
    input: (analysis: Analysis) => CallInput<Name>,
  ): Promise<void> {
    return editInTurn(name, () => input(this.analysis), this.adopt);
  }

  undo(): Promise<void> {
    return this.#step('undo');
  }

  redo(): Promise<void> {
    return this.#step('redo');
  }

  async #step(name: 'undo' | 'redo'): Promise<void> {
    const unblind = this.#state?.unblinds[name];
    if (!unblind || (await agreesToUnblind())) await editInTurn(name, () => ({ unblind }), this.adopt);
  }

  readonly adopt = (state: EngineState): void => {
    if (this.#state && state.revision < this.#state.revision) return;
    if (this.#state && state.session.epoch !== this.file.epoch) this.#startAfresh();
    if (state.session.id !== this.file.id) restoreViews(state.session.views);
    this.#state = state;
    if (JSON.stringify(state.analysis) !== JSON.stringify(this.analysis)) this.analysis = state.analysis;
  };

  // A new listener is sent the points of the session that has just been opened.
  #startAfresh(): void {
    this.#gathered.clear();
    this.points.clear();
    this.connect();
  }

  #receive(event: EngineEvent): void {
    switch (event.type) {
      case 'state':
        return this.adopt(event.state);
      case 'jobs':
        this.jobs = event.jobs;
        return;
      case 'points':
        return this.#gather(event);
    }
  }

  // Points may come by the thousand each second, and are shown a few times a second.
  #gather({ run, from, points }: Extract<EngineEvent, { type: 'points' }>): void {
    if (this.#gathered.size === 0) setTimeout(() => this.#showGathered(), POINTS_INTERVAL_MS);
    const all = this.#gathered.get(run) ?? [...(this.points.get(run) ?? [])];
    all.length = Math.min(all.length, from);
    for (const point of points) all.push(point);
    this.#gathered.set(run, all);
  }

  #showGathered(): void {
    for (const [run, points] of this.#gathered) this.points.set(run, points);
    this.#gathered.clear();
  }
}

export const session = new Session();

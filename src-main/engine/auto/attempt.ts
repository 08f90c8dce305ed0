// One press of the Auto button: its clock, its account, and the runs and edits that its steps order.
import type { Analysis } from '../../contract/analysis.ts';
import type { AutoAccount, AutoOptions, AutoStep } from '../../contract/auto.ts';
import { CancelledError, InputError } from '../../contract/errors.ts';
import type { OptionsOf, ResultOf, RunName } from '../../contract/runs/index.ts';
import type { Workbench } from '../chosen-cut.ts';
import type { JobQueue } from '../queue.ts';
import type { RunRecord } from '../run-record.ts';

export type Services = Workbench & { queue: JobQueue; threads: number };

/** It tells whether two analyses have the same events and features. */
export const subjectOf = ({ runs }: Workbench): string => runs.idOf('portfolio', {}) ?? '';

/** The result is null if the run was stopped, or if these events do not allow it. Its points are then all that it found. */
export interface Bounded<K extends RunName> {
  run: RunRecord<K>;
  result: ResultOf<K> | null;
  refusal?: string;
}

export class Attempt {
  readonly account: AutoAccount;
  /** It is set when its session is replaced. */
  isAbandoned = false;
  /** The user has asked for the best model so far. */
  isStopped = false;
  readonly #started = performance.now();
  /** This ends the run under way, if that is one that may be cut short. */
  #cutShort: (() => void) | undefined;

  constructor(
    readonly engine: Services,
    readonly options: AutoOptions,
    private readonly onChange: () => void,
  ) {
    const left = subjectOf(engine);
    this.account = { steps: [], model: null, singleBdt: null, failure: null, left };
  }

  get elapsed(): number {
    return (performance.now() - this.#started) / 1000;
  }

  stop(): void {
    this.isStopped = true;
    this.#cutShort?.();
    this.onChange();
  }

  /** What it has found so far holds only for the analysis that it was found on. */
  noticeEdit(): void {
    if (this.#cutShort && subjectOf(this.engine) !== this.account.left) this.#cutShort();
  }

  async step<T>(title: string, decide: () => Promise<T>): Promise<T> {
    const step: AutoStep = { title, outcome: '', done: false, runs: [] };
    this.account.steps.push(step);
    this.onChange();
    const decided = await decide();
    step.done = true;
    this.onChange();
    return decided;
  }

  /** Each edit is told as it is made, so that the account is whole wherever it stops. */
  say(sentence: string): void {
    const step = this.account.steps[this.account.steps.length - 1];
    step.outcome = `${step.outcome} ${sentence}`.trimStart();
    this.onChange();
  }

  start<K extends RunName>(kind: K, options: OptionsOf<K>, fits?: string): RunRecord<K> {
    this.#requireUndisturbed();
    const run = this.engine.runs.start(kind, options, { fits });
    this.account.steps.at(-1)?.runs.push(run.id);
    this.onChange();
    return run;
  }

  async edit(edit: (analysis: Analysis) => Partial<Analysis>): Promise<void> {
    await this.engine.session.change((analysis) => {
      this.#requireUndisturbed();
      return { ...analysis, ...edit(analysis) };
    });
    this.account.left = subjectOf(this.engine);
  }

  /** Runs until the user stops it, or for at most so many seconds. */
  async bounded<K extends RunName>(kind: K, options: OptionsOf<K>, seconds?: number): Promise<Bounded<K>> {
    const run = this.start(kind, options);
    let isCutShort = false;
    const cutShort = (this.#cutShort = (): void => {
      isCutShort = true;
      this.engine.queue.cancel(run.id);
    });
    const timer = seconds === undefined ? undefined : setTimeout(cutShort, 1000 * seconds);
    try {
      return { run, result: await run.result };
    } catch (error) {
      if (error instanceof InputError) return { run, result: null, refusal: error.message };
      if (!(isCutShort && error instanceof CancelledError)) throw error;
      this.#requireUndisturbed();
      return { run, result: null };
    } finally {
      clearTimeout(timer);
      this.#cutShort = undefined;
    }
  }

  #requireUndisturbed(): void {
    if (this.isAbandoned) throw new CancelledError();
    if (subjectOf(this.engine) !== this.account.left)
      throw new InputError('Auto stopped, as the analysis was changed while it ran.');
  }
}

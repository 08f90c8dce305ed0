import { untrack } from 'svelte';
import type { JobStatus } from '../../src-main/contract/api.ts';
import type { ClusterInput } from '../../src-main/contract/cluster.ts';
import { type Failure, toFailure } from '../../src-main/contract/errors.ts';
import {
  type OptionsOf,
  type PointOf,
  type ResultOf,
  type Run,
  runKinds,
  type RunName,
} from '../../src-main/contract/runs/index.ts';
import { call, editsSettled } from './client.ts';
import { loadFailure, loadResult, storedResult } from './results.svelte.ts';
import { buildsOnStale, jobOf, pointsOf, runsOf, startRun } from './runs.svelte.ts';
import { session } from './session.svelte.ts';
import { UnseenFailure } from './unseen.ts';

export interface TaskSettings<K extends RunName> {
  /** The task starts by itself whenever it has no fresh result. It must then be made while a component starts. */
  auto?: boolean;
  /** Tells which earlier runs may be shown, dimmed, until there is a result. By default any of its kind may. */
  standsIn?(options: Run<K>['options']): boolean;
  /** The task is within a `ModelView`, which says when the model is stale, so the task need not say it again. */
  ofModel?: boolean;
  /** Gives the task's run outright, so that none is looked for by its options. */
  pinned?(): Run<K> | undefined;
}

/** How the engine answered an order: with a run, or with a refusal. */
interface Answer {
  /** The order's options, as text. */
  key: string | null;
  session: string;
  cluster?: ClusterInput;
  id?: string;
  refusal?: Failure;
}

/**
 * A view's wish for one kind of run, with the options that the view now has. Null options cannot run yet.
 *
 * It follows two runs. `run` is the one for these options, and may be under way, failed or missing. `shown` is the
 * finished one that a `TaskView` draws, which until then is an earlier one. `stale` says whether `shown` is out of
 * date, and `result` is withheld if it is, so that a view cannot take an old result for a fresh one.
 */
export class Task<K extends RunName> {
  readonly kind: K;
  readonly #options: () => OptionsOf<K> | null;
  readonly #settings: TaskSettings<K>;
  readonly #unseen = new UnseenFailure();
  #lastAnswer = $state.raw<Answer>();
  #awaitsAnswer = $state(false);

  constructor(kind: K, options: () => OptionsOf<K> | null, settings: TaskSettings<K> = {}) {
    this.kind = kind;
    this.#options = options;
    this.#settings = settings;
    if (settings.auto) this.#keepFresh();
  }

  /** The options as text, with their defaults filled in as the engine does. */
  readonly #key = $derived.by(() => {
    const options = this.#options();
    return options && JSON.stringify(runKinds[this.kind].options.safeParse(options).data ?? options);
  });

  /** The last answer counts only while the options are those that it answered. */
  readonly #answer = $derived(this.#lastAnswer?.key === this.#key ? this.#lastAnswer : undefined);

  /** These options have a run on each analysis, and the engine may have answered with one that spells them otherwise. */
  readonly #matches = $derived.by(() =>
    runsOf(this.kind).filter(
      ({ id, options }) => id === this.#answer?.id || JSON.stringify(options) === this.#key,
    ),
  );

  /** The run for these options, whatever its state: a fresh one, or else the one last ordered, or else the newest. */
  readonly run: Run<K> | undefined = $derived.by(
    () =>
      this.#settings.pinned?.() ??
      this.#matches.findLast(({ stale }) => !stale) ??
      this.#matches.find(({ id }) => id === this.startedId) ??
      this.#matches.at(-1),
  );

  /** The finished run that a `TaskView` shows. One for these options is preferred to one that stands in. */
  readonly shown: Run<K> | undefined = $derived.by(() => {
    if (this.run?.state === 'done') return this.run;
    const standIns = runsOf(this.kind).filter(({ options }) => this.#settings.standsIn?.(options) ?? true);
    return [...standIns, ...this.#matches].findLast(({ state }) => state === 'done');
  });

  /** Whether `run` is for an earlier analysis, and no `ModelView` is saying so already. */
  readonly #isOutdated = $derived.by(
    () => this.run?.stale === true && !(this.#settings.ofModel && buildsOnStale(this.run)),
  );

  /** Whether the shown result is for other options, or for an earlier analysis. */
  readonly stale = $derived(this.shown !== undefined && (this.shown !== this.run || this.#isOutdated));

  /** The result for these options and today's analysis. A stale one is had only within a `TaskView`. */
  readonly result: ResultOf<K> | undefined = $derived(this.stale ? undefined : storedResult(this.shown));

  /** A failure in another session, or on an earlier analysis, says nothing about this one. */
  readonly #failure: Failure | null = $derived.by(() => {
    if (this.#answer?.refusal && this.#answer.session === session.file.id) return this.#answer.refusal;
    return this.#isOutdated ? null : (this.run?.failure ?? loadFailure(this.run) ?? null);
  });

  /** Why the order was refused, the run failed or its result did not load. Reading it counts as showing it. */
  get failure(): Failure | null {
    this.#unseen.watch();
    return this.#failure;
  }

  /** The ID of the run that it last ordered, which is known before the state lists that run. */
  get startedId(): string | undefined {
    return this.#lastAnswer?.id;
  }

  get options(): OptionsOf<K> | null {
    return this.#options();
  }

  get ready(): boolean {
    return this.#key !== null;
  }

  get running(): boolean {
    return this.#awaitsAnswer || this.run?.state === 'running';
  }

  get job(): JobStatus | undefined {
    return this.run && jobOf(this.run);
  }

  get points(): PointOf<K>[] {
    return this.run ? pointsOf(this.run) : [];
  }

  /** Whether its live points are newer than any result that it has. */
  get showsPoints(): boolean {
    return this.result === undefined && this.points.length > 0 && !this.#isOutdated;
  }

  /** Orders the run, here or on a cluster. It never throws, as a refusal becomes the `failure`. */
  async start(cluster?: ClusterInput): Promise<void> {
    await editsSettled();
    const [key, options] = [this.#key, this.#options()];
    if (options === null) return;
    if (this.run && loadFailure(this.run)) loadResult(this.run as Run);
    this.#awaitsAnswer = true;
    const outcome = await startRun(this.kind, options, cluster).then(
      ({ id }) => ({ id }),
      (error: unknown) => ({ refusal: toFailure(error) }),
    );
    this.#lastAnswer = { key, session: session.file.id, cluster, ...outcome };
    this.#awaitsAnswer = false;
  }

  /** Orders a run that failed or was stopped again, in the same place. */
  resume(): Promise<void> {
    return this.start(
      this.#failure && this.#answer?.session === session.file.id ? this.#answer.cluster : undefined,
    );
  }

  async cancel(): Promise<void> {
    if (this.run) await call('cancelJob', { id: this.run.id });
  }

  #keepFresh(): void {
    // Only these changes start a run. If a run's own state did, one that fails would be ordered for ever.
    $effect(() => {
      void [this.#key, session.analysis, session.epoch];
      untrack(() => (this.run?.stale ?? true) && this.start());
    });
    // Nobody asked for this run, so its failure becomes a notice unless a view shows it.
    $effect(() => {
      if (this.#failure) void this.#unseen.report(this.#failure);
      else if (this.run?.state === 'done') this.#unseen.withdraw();
    });
  }
}

import { untrack } from 'svelte';
import type { JobStatus } from '../../src-main/contract/api.ts';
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
import { session } from './session.svelte.ts';
import { UnseenFailure } from './unseen.ts';

/** A finished run's result, unless it is stale. Only `TaskView` and `ModelView` show stale ones. */
export const resultOf = <K extends RunName>(run: Run<K> | undefined): ResultOf<K> | undefined =>
  run?.stale ? undefined : storedResult(run);

/** Whether its options name a stale run, such as the model that it studies. */
export function buildsOnStale({ options }: { options: object }): boolean {
  const named = Object.values(options).flat();
  return session.runs.some(({ id, stale }) => stale && named.includes(id));
}

/** For use within a `ModelView`: the result of a study that is as fresh as its model is. */
export const studyOf = <K extends RunName>(run: Run<K> | undefined): ResultOf<K> | undefined =>
  run && buildsOnStale(run) ? storedResult(run) : resultOf(run);

/** Oldest first. */
export const runsOf = <K extends RunName>(kind: K): Run<K>[] =>
  session.runs.filter((run) => run.kind === kind) as Run<K>[];

export const pointsOf = <K extends RunName>({ id }: Run<K>): PointOf<K>[] =>
  (session.points.get(id) ?? []) as PointOf<K>[];

export const jobOf = ({ id }: { id: string }): JobStatus | undefined =>
  session.jobs.find((job) => job.id === id);

export const startRun = <K extends RunName>(kind: K, options: OptionsOf<K>): Promise<Run<K>> =>
  call('startRun', { kind, options }) as Promise<Run<K>>;

interface TaskOptions<K extends RunName> {
  /** Starts by itself whenever it has no fresh result. Such a `Task` is made while a component starts. */
  auto?: boolean;
  /** Which earlier runs may be shown, dimmed, until this one has a result. By default any of its kind. */
  standsIn?(options: Run<K>['options']): boolean;
  /** It studies one model, and the view says when that model is stale, so the task need not. */
  ofModel?: boolean;
}

/** One kind of run with the options that a view now has. Null options cannot run yet. */
export class Task<K extends RunName> {
  readonly #options: () => OptionsOf<K> | null;
  readonly #ofModel: boolean;
  readonly #standsIn: TaskOptions<K>['standsIn'];
  /** The engine may answer with an earlier run whose options are spelt differently. */
  #started = $state.raw<{ key: string | null; session?: string; id?: string; refusal?: Failure }>({
    key: null,
  });
  #starting = $state(false);
  readonly #unseen = new UnseenFailure();

  readonly kind: K;

  constructor(
    kind: K,
    options: () => OptionsOf<K> | null,
    { auto = false, ofModel = false, standsIn }: TaskOptions<K> = {},
  ) {
    this.kind = kind;
    this.#options = options;
    this.#standsIn = standsIn;
    this.#ofModel = ofModel;
    if (!auto) return;
    $effect(() => {
      void [this.#key, session.analysis, session.epoch];
      untrack(() => (this.#current?.stale ?? true) && this.start());
    });
    $effect(() => {
      if (this.#failure) void this.#unseen.report(this.#failure);
      else if (this.#current?.state === 'done') this.#unseen.withdraw();
    });
  }

  readonly #key = $derived.by(() => {
    const options = this.#options();
    return options && JSON.stringify(runKinds[this.kind].options.safeParse(options).data ?? options);
  });

  readonly #mine = $derived.by(() => {
    const id = this.#started.key === this.#key ? this.#started.id : undefined;
    return runsOf(this.kind).filter((run) => run.id === id || JSON.stringify(run.options) === this.#key);
  });

  readonly #current = $derived(
    this.#mine.findLast(({ stale }) => !stale) ??
      this.#mine.find(({ id }) => id === this.#started.id) ??
      this.#mine.at(-1),
  );

  /** The run whose result a `TaskView` shows. */
  readonly shown: Run<K> | undefined = $derived.by(() => {
    if (this.#current?.state === 'done') return this.#current;
    const others = runsOf(this.kind).filter(({ options }) => this.#standsIn?.(options) ?? true);
    return [...others, ...this.#mine].findLast(({ state }) => state === 'done');
  });

  /** The shown result is for other options, or for an earlier analysis. */
  readonly stale = $derived(
    this.shown !== undefined && (this.shown !== this.#current || this.#outdated(this.shown)),
  );

  /** The result for these options and today's analysis. A stale one is had only within a `TaskView`. */
  readonly result: ResultOf<K> | undefined = $derived(this.stale ? undefined : storedResult(this.shown));

  readonly #failure = $derived.by(() => {
    const isMine = this.#started.key === this.#key && this.#started.session === session.file.id;
    const refusal = isMine ? this.#started.refusal : undefined;
    const own = this.#current?.failure ?? loadFailure(this.#current);
    return refusal ?? (this.#outdated(this.#current) ? null : (own ?? null));
  });

  /** The run for these options, whatever its state. */
  get run(): Run<K> | undefined {
    return this.#current;
  }

  /** Of the run that it last started. The engine's answer may bring it before the state lists that run. */
  get startedId(): string | undefined {
    return this.#started.id;
  }

  get options(): OptionsOf<K> | null {
    return this.#options();
  }

  get ready(): boolean {
    return this.#key !== null;
  }

  get running(): boolean {
    return this.#starting || this.#current?.state === 'running';
  }

  get job(): JobStatus | undefined {
    return this.#current && jobOf(this.#current);
  }

  get points(): PointOf<K>[] {
    return this.#current ? pointsOf(this.#current) : [];
  }

  /** Its live points are newer than any result that it has. */
  get showsPoints(): boolean {
    return this.result === undefined && this.points.length > 0 && !this.#outdated(this.#current);
  }

  get failure(): Failure | null {
    this.#unseen.watch();
    return this.#failure;
  }

  #outdated(run: Run<K> | undefined): boolean {
    return run?.stale === true && !(this.#ofModel && buildsOnStale(run));
  }

  /** Never throws: a refusal becomes the `failure`. */
  async start(): Promise<void> {
    await editsSettled();
    const [key, options] = [this.#key, this.#options()];
    if (options === null) return;
    if (this.#current && loadFailure(this.#current)) loadResult(this.#current as Run);
    this.#starting = true;
    const outcome = await startRun(this.kind, options).then(
      ({ id }) => ({ id }),
      (error: unknown) => ({ refusal: toFailure(error) }),
    );
    this.#started = { key, session: session.file.id, ...outcome };
    this.#starting = false;
  }

  async cancel(): Promise<void> {
    if (this.#current) await call('cancelJob', { id: this.#current.id });
  }
}

import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { type Analysis, sourcesOf } from '../contract/analysis.ts';
import { fileError, InputError, toFailure } from '../contract/errors.ts';
import { parseInput } from '../contract/parse.ts';
import { type OptionsOf, type ResultOf, type Run, type RunName } from '../contract/runs/index.ts';
import type { RunRequest } from '../contract/runs/kind.ts';
import { recipeOf } from '../data/recipe.ts';
import type { RunJob } from '../jobs/run.ts';
import type { DataService } from './data/service.ts';
import type { Job, JobQueue } from './queue.ts';
import { kinds, type Plan, type RunRecord } from './run-record.ts';
import { requireRoomFor } from './run-size.ts';
import type { Session } from './session.ts';

interface Services {
  session: Session;
  data: DataService;
  queue: JobQueue;
  folder: string;
  onChange(): void;
  onPoints(run: RunRecord, from: number): void;
}

/** False too where today's analysis cannot be asked, as when it has lost a column. */
function holds(condition: () => boolean): boolean {
  try {
    return condition();
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Every computation that has been ordered, under the hash of its request. Undo never touches it. */
export class Runs {
  readonly #records = new Map<string, RunRecord>();
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  get records(): RunRecord[] {
    return [...this.#records.values()];
  }

  record(id: string): RunRecord {
    const record = this.#records.get(id);
    if (!record) throw new InputError(`There is no run ${id}.`);
    return record;
  }

  /** For another session. No run may be under way. */
  replaceAll(records: RunRecord[]): void {
    this.#records.clear();
    for (const record of records) this.#records.set(record.id, record);
  }

  summary(record: RunRecord): Run {
    const { id, kind, options, state, failure } = record;
    return { id, kind, options, state, failure, stale: this.#isStale(record) };
  }

  /** Orders a run on today's analysis, unless the same request is running or done. */
  start(kind: RunName, given: unknown): RunRecord {
    const options = parseInput(kinds[kind].options, given ?? {}) as Run['options'];
    const plan = this.#plan(kind, options);
    const earlier = this.#records.get(plan.id);
    if (earlier && earlier.state !== 'failed') return earlier;

    const { queue, folder, onChange } = this.#services;
    const { title, lane = 'long' } = kinds[kind];
    const record: RunRecord = {
      ...plan,
      kind,
      options,
      state: 'running',
      failure: null,
      folder: join(folder, plan.id),
      points: [],
      result: queue.submit({ id: plan.id, title, lane }, (job) =>
 this.#execute(record, job).catch((error: unknown) => {
 throw fileError(error, `Cannot store the results in ${folder}`);
})),
    };
    void record.result
      .then(
        () => Object.assign(record, { state: 'done' }),
        (error: unknown) => Object.assign(record, { state: 'failed', failure: toFailure(error) }),
      )
      .then(onChange);
    this.#records.set(record.id, record);
    onChange();
    return record;
  }

  /** Orders a run and waits for it. */
  async complete<K extends RunName>(
    kind: K,
    options: OptionsOf<K>,
  ): Promise<{ id: string; result: ResultOf<K> }> {
    const { id, result } = this.start(kind, options);
    return { id, result: (await result) as ResultOf<K> };
  }

  #plan(name: RunName, options: unknown): Plan {
    const kind = kinds[name];
    const { session } = this.#services;
    const basis = kind.basis?.(options);
    const given = basis === undefined ? session.analysis : this.analysisFor(this.record(basis));
    const analysis = kind.adjust?.(given, options) ?? given;
    const used = (kind.uses?.(options) ?? []).map((id) => this.record(id));
    if (
      used.some((run) => run.request.parts.length > 0 && run.sources !== this.#fingerprints(run.analysis))
    ) {
      throw new InputError(
        "This model's files have been read afresh since it was trained. Train it again to study it.",
      );
    }
    const request = kind.request(
      analysis,
      options,
      used.map((run) => run.request),
    );
    const identity = [
      name,
      kind.version,
      request,
      this.#identifyEvents(analysis, request),
      used.map(({ id }) => id),
    ];
    const id = createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 20);
    return { id, analysis, request, used, sources: this.#fingerprints(analysis) };
  }

  #fingerprints(analysis: Analysis): string {
    const { catalogue } = this.#services.data.store;
    return JSON.stringify(sourcesOf(analysis).map((source) => catalogue.table(source).fingerprint));
  }

  /** Unlabelled samples count only for a request that reads them, so adding data leaves models fresh. */
  #identifyEvents(analysis: Analysis, { parts, columns }: RunRequest<unknown>): string {
    if (parts.length === 0) return '';
    const readsData = parts.includes('data') || parts.includes('all');
    const samples = analysis.samples.filter(({ role }) => readsData || role !== 'data');
    const places = samples.map((sample) => analysis.samples.indexOf(sample));
    return JSON.stringify([
      analysis.seed,
      places,
      this.#services.data.identify({ ...analysis, samples }, columns),
    ]);
  }

  /** A model is studied with today's formulas and spectators for as long as its own events are unchanged. */
  analysisFor({ analysis: then, options, request }: RunRecord): Analysis {
    const today = this.#services.session.analysis;
    const events = (analysis: Analysis): string => this.#identifyEvents(analysis, request);
    const { learner = then.learner } = options as { learner?: string };
    return {
      ...(holds(() => events(today) === events(then)) ? today : then),
      features: request.columns,
      chosen: null,
      learner,
      settings: then.settings,
      evaluation: today.evaluation,
    };
  }

  #isStale({ id, kind, options, used }: RunRecord): boolean {
    return used.some((record) => this.#isStale(record)) || !holds(() => this.#plan(kind, options).id === id);
  }

  async #execute(record: RunRecord, job: Job): Promise<unknown> {
    const { kind, analysis, request, folder, points } = record;
    const used = await Promise.all(
      record.used.map(async (run) => ({ folder: run.folder, result: await run.result })),
    );
    const { data } = this.#services;
    const written = request.parts.map(async (part) => [
      part,
      await data.frame(analysis, part, request.columns, job),
    ]);
    // The job must not end while one of its frames is still being written.
    await Promise.allSettled(written);
    const frames: RunJob['frames'] = Object.fromEntries(await Promise.all(written));
    await requireRoomFor(record, sum(Object.values(frames), ({ rowCount }) => rowCount));
    await mkdir(folder, { recursive: true });
    job.report({ fraction: null, message: '' });
    const order: RunJob = {
      kind,
      input: request.input,
      frames,
      seed: analysis.seed,
      recipe: recipeOf(analysis, request.columns),
      samples: analysis.samples.map(({ name }) => name),
      folder,
      used,
    };
    let announced = 0;
    return job.inChild('run', order, (progress) => {
      job.report(progress);
      if (progress.point === undefined) return;
      // Reports arrive in batches, and each batch makes one event.
      if (points.push(progress.point) > announced + 1) return;
      queueMicrotask(() => {
        this.#services.onPoints(record, announced);
        announced = points.length;
      });
    });
  }
}

import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Analysis, analysisSchema, eventsPart } from '../../contract/analysis.ts';
import type { Guessed } from '../../contract/data/calls.ts';
import { CancelledError, parseInput } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import { hasGroups } from '../../contract/groups.ts';
import type { Part, RunRequest } from '../../contract/runs/kind.ts';
import { typedClassWeights } from '../../contract/target.ts';
import { checkAnalysis } from '../../selection/check.ts';
import { Events } from '../../selection/events.ts';
import { type FrameColumns, writeFrame, writeVariedFrames } from '../../selection/frame-writer.ts';
import { processesKey } from '../../selection/processes.ts';
import { selectionKey } from '../../selection/selection.ts';
import { findVariation, variationKey } from '../../selection/varied.ts';
import { ColumnStore, type Work } from '../../store/queries.ts';
import { copiesTogether } from '../../inspection/guesses/copies.ts';
import { Draft } from '../../inspection/guesses/draft.ts';
import { loadRequest } from '../../inspection/request/load.ts';
import type { DataRequest } from '../../inspection/request/request.ts';
import { guessVariations } from '../../inspection/guesses/usual-variations.ts';
import { definitionsFor } from '../../expressions/recipe.ts';
import { originOf } from '../../io/parquet/parts.ts';
import { parseAnalysis, readAnalysis } from '../../formats/analysis-file.ts';
import type { FrameFiles, VariedFiles } from '../../frames/files.ts';
import type { JobInput, JobName, JobResult } from '../../jobs/index.ts';
import { setThreads } from '../../kernels/threads.ts';
import type { OutputGuard } from '../output-guard.ts';
import type { Job, JobQueue } from '../queue.ts';
import type { Session } from '../session.ts';

export interface Services {
  folder: string;
  queue: JobQueue;
  session: Session;
  outputs: OutputGuard;
  threads: number;
}

/** Column files and frames beyond this are removed, the longest unused first. Any of them can be made again. */
const MAX_CACHED_BYTES = 6e9;

function viewController(): AbortController {
  const controller = new AbortController();
  // Every view's query listens to it.
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Everything between the stored files and a frame or a plot. */
export class DataService {
  readonly store: ColumnStore;
  #viewing = viewController();
  readonly #readers = new Set<Promise<unknown>>();

  constructor(readonly services: Services) {
    setThreads(services.threads);
    this.store = new ColumnStore(
      join(services.folder, 'data'),
      {
        describeFiles: (input, signal) => this.import('describeFiles', input, signal),
        readTotals: (input, signal) => this.import('readTotals', input, signal),
        storeColumns: (input, signal) => this.import('storeColumns', input, signal),
      },
      services.threads,
    );
  }

  /** Refuses an analysis that cannot work. */
  async check(analysis: Analysis): Promise<void> {
    // Apart from the edit's own work, as each takes a while on a wide table.
    await setImmediate();
    return this.read(analysis, {}, checkAnalysis);
  }

  /** The analysis after an edit. With other features, other rows may be copies of each other. */
  async edited(analysis: Analysis, edit: object): Promise<Analysis> {
    let edited = parseInput(analysisSchema, { ...analysis, ...edit });
    if (edited.weight !== analysis.weight && analysis.samples.length > 0 && !('variations' in edit))
      edited = await this.#withVariationsFollowing(analysis, edited);
    const columnsOf = ({ features, formulas }: Analysis): unknown => [features, formulas];
    if (isDeepStrictEqual(columnsOf(edited), columnsOf(analysis))) return edited;
    await this.check(edited);
    return { ...edited, ...(await this.read(edited, {}, copiesTogether)) };
  }

  /** A varied weight that was recognised is made from the nominal one, and must change with it. */
  async #withVariationsFollowing(before: Analysis, edited: Analysis): Promise<Analysis> {
    await this.check(edited);
    return this.read(edited, {}, (events) => {
      const draft = new Draft(events);
      guessVariations(draft, events.edited(before));
      return draft.finished;
    });
  }

  /** All that decides the frames of these columns. */
  identify(analysis: Analysis, columns: readonly string[]): unknown {
    const events = new Events(this.store, analysis, {}, originOf);
    return [
      selectionKey(events),
      analysis.samples.map(({ name }) => name),
      definitionsFor(analysis, columns.map(quoteName)),
      ...events.constantsFor(columns.map(quoteName)),
      ...(hasGroups(analysis) ? [processesKey(events)] : []),
    ];
  }

  /** All that decides a request's varied frames, its processes and its discriminant, which most requests do not read. */
  identifyExtras(analysis: Analysis, { variations = [], byProcess, parts }: RunRequest<unknown>): unknown[] {
    // Whatever measures a score reads the test events, if only for their weight.
    const weights = parts.includes('test') ? [typedClassWeights(analysis) ?? []].flat() : [];
    if (variations.length === 0 && !byProcess) return weights;
    const events = new Events(this.store, analysis, {}, originOf);
    return [
      ...weights,
      processesKey(events),
      variations.map((name) => [name, variationKey(events, findVariation(events, name))]),
    ];
  }

  variedFrames(analysis: Analysis, request: RunRequest<unknown>, job: Work): Promise<VariedFiles[]> {
    return this.read(analysis, job, (events) => writeVariedFrames(events, request));
  }

  frame(analysis: Analysis, part: Part, columns: FrameColumns, job: Work): Promise<FrameFiles> {
    return this.read(analysis, job, (events) => writeFrame(events, part, columns));
  }

  /** Builds the analysis that the command line describes. */
  async load(request: DataRequest): Promise<Guessed> {
    const guessed = await this.draft('Opening files', (draft) => loadRequest(draft, request), request.guess);
    await this.services.outputs.checkPlan();
    return guessed;
  }

  /** Takes the events of an analysis, given as JSON or as an analysis file, with no guesses. */
  async adopt(source: string): Promise<void> {
    const isInline = source.trimStart().startsWith('{');
    const adopted = eventsPart(isInline ? parseAnalysis(source) : await readAnalysis(source));
    await this.services.session.change((analysis) => ({ ...analysis, ...adopted }));
    await this.services.outputs.checkPlan();
  }

  /** Cancels the views that are under way, and waits until nothing reads the events. */
  async stopReading(): Promise<void> {
    while (this.#readers.size > 0) {
      this.#viewing.abort(new CancelledError());
      this.#viewing = viewController();
      await Promise.allSettled(this.#readers);
    }
  }

  async close(): Promise<void> {
    this.#viewing.abort(new CancelledError());
    await Promise.allSettled(this.#readers);
    await this.store.close();
  }

  /** Every use of the events goes through here, so that the cache is trimmed only while nothing reads it. */
  async read<T>(
    analysis: Analysis,
    { signal = this.#viewing.signal, report }: Work,
    use: (events: Events) => T | Promise<T>,
  ): Promise<T> {
    const result = Events.open(this.store, analysis, { signal, report }).then(use);
    this.#readers.add(result);
    try {
      return await result;
    } finally {
      this.#readers.delete(result);
      if (this.#readers.size === 0 && this.services.queue.statuses.length === 0)
        await this.store.cache.trim(MAX_CACHED_BYTES);
    }
  }

  /** One undoable edit that has to look at the files, as a job that can be cancelled. */
  async draft(
    title: string,
    change: (draft: Draft, job: Job) => void | Promise<void>,
    findsCopies = true,
  ): Promise<Guessed> {
    const { session, queue } = this.services;
    let guesses: string[] = [];
    await session.change((analysis) =>
      queue.submit({ title, lane: 'short' }, (job) =>
        this.read(analysis, job, async (events) => {
          const draft = new Draft(events);
          await change(draft, job);
          if (findsCopies) {
            checkAnalysis(draft.events);
            if (isDeepStrictEqual(draft.analysis.variations, analysis.variations))
              guessVariations(draft, events);
            draft.edit(await copiesTogether(draft.events));
          }
          guesses = draft.guesses.map(({ text }) => text);
          return parseInput(analysisSchema, draft.finished);
        }),
      ),
    );
    return { guesses };
  }

  /** Runs a step of an import in a child, and stops it if whatever waits for it is cancelled. */
  async import<N extends JobName>(name: N, input: JobInput<N>, signal?: AbortSignal): Promise<JobResult<N>> {
    const { queue } = this.services;
    const id = randomUUID();
    const cancel = (): void => queue.cancel(id);
    signal?.addEventListener('abort', cancel);
    try {
      return await queue.inChild({ id, title: 'Reading events', lane: 'import' }, name, input);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }
}

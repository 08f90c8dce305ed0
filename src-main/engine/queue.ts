import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { JobStatus } from '../contract/api.ts';
import { CancelledError } from '../contract/errors.ts';
import type { Report } from '../contract/progress.ts';
import type { JobInput, JobName, JobResult } from '../jobs/index.ts';
import type { Children } from './children.ts';

/** What a job's work is given. The work itself runs in the main process, and must not block it. */
export interface Job {
  signal: AbortSignal;
  report: Report;
  /** The child reports to the job, unless given another listener, and is likewise stopped by the job's signal. */
  inChild<N extends JobName>(
    name: N,
    input: JobInput<N>,
    report?: Report,
    signal?: AbortSignal,
  ): Promise<JobResult<N>>;
}

/** The reason of a job that was stopped because the user's terminal has gone. What it sent to a cluster goes on. */
export class Disconnected extends CancelledError {}

interface JobOrder {
  id?: string;
  title: string;
  /** Each lane runs one job at a time, so a view never waits behind a training, nor that behind a cluster. Weights and imports serve the others. */
  lane: 'long' | 'cluster' | 'short' | 'weights' | 'import';
}

interface Entry {
  status: JobStatus;
  controller: AbortController;
}

/** Extrapolates from when the current stage began, as a job's stages each count from 0. */
function timeLeftEstimator(): (fraction: number | null) => number | null {
  let start = { time: 0, fraction: Infinity };
  let last = Infinity;
  return (fraction) => {
    const time = performance.now() / 1000;
    if (fraction !== null && fraction < last) start = { time, fraction };
    last = fraction ?? Infinity;
    if (fraction === null || fraction <= start.fraction || time - start.time < 0.5) return null;
    return ((time - start.time) * (1 - fraction)) / (fraction - start.fraction);
  };
}

export class JobQueue {
  readonly #entries = new Set<Entry>();
  readonly #lanes: Record<JobOrder['lane'], Promise<unknown>> = {
    long: Promise.resolve(),
    cluster: Promise.resolve(),
    short: Promise.resolve(),
    weights: Promise.resolve(),
    import: Promise.resolve(),
  };

  constructor(
    private readonly children: Children,
    private readonly onChange: () => void,
  ) {}

  get statuses(): JobStatus[] {
    return [...this.#entries].map(({ status }) => status);
  }

  submit<T>({ id = randomUUID(), title, lane }: JobOrder, work: (job: Job) => Promise<T>): Promise<T> {
    const entry: Entry = {
      status: { id, title, queued: true, fraction: null, message: '', secondsLeft: null },
      controller: new AbortController(),
    };
    this.#entries.add(entry);
    this.onChange();
    const outcome = this.#perform(entry, lane, work);
    this.#lanes[lane] = Promise.allSettled([this.#lanes[lane], outcome]).then(() => undefined);
    return outcome;
  }

  /** A job that is one call to a child. */
  inChild<N extends JobName>(order: JobOrder, name: N, input: JobInput<N>): Promise<JobResult<N>> {
    return this.submit(order, (job) => job.inChild(name, input));
  }

  cancel(id: string, reason = new CancelledError()): void {
    for (const { status, controller } of this.#entries) if (status.id === id) controller.abort(reason);
  }

  async cancelAll(reason?: CancelledError): Promise<void> {
    for (const { id } of this.statuses) this.cancel(id, reason);
    await Promise.all(Object.values(this.#lanes));
  }

  async #perform<T>(entry: Entry, lane: JobOrder['lane'], work: (job: Job) => Promise<T>): Promise<T> {
    const { signal } = entry.controller;
    // A cluster's answers come in bursts, after waits that nobody can foretell.
    const timeLeft = lane === 'cluster' ? () => null : timeLeftEstimator();
    const report: Report = ({ fraction, message = entry.status.message }) => {
      entry.status = { ...entry.status, queued: false, fraction, message, secondsLeft: timeLeft(fraction) };
      this.onChange();
    };
    try {
      await Promise.race([this.#lanes[lane], once(signal, 'abort')]);
      signal.throwIfAborted();
      report({ fraction: null });
      return await work({
        signal,
        report,
        inChild: (name, input, listener = report, stop = signal) =>
          this.children.run(name, input, listener, stop),
      });
    } catch (error) {
      // An interrupted query has an error of its own, which is no fault.
      throw signal.aborted ? new CancelledError() : error;
    } finally {
      this.#entries.delete(entry);
      this.onChange();
    }
  }
}

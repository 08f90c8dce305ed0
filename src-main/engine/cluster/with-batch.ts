import { access, constants } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { type Cluster, type SchedulerName, schedulerNames } from '../../contract/cluster.ts';
import { fileError, InputError, toFailure } from '../../contract/errors.ts';
import type { Progress } from '../../contract/progress.ts';
import type { Writer } from '../../jobs/cluster/folder.ts';
import { instructionSet } from '../../kernels/threads.ts';
import { Disconnected, type Job } from '../queue.ts';
import { Batch } from './batch.ts';
import { htcondor } from './htcondor.ts';
import type { Scheduler } from './scheduler.ts';
import { slurm } from './slurm.ts';

const schedulers: Record<SchedulerName, Scheduler> = { slurm, htcondor };

export const thisWriter: Writer = { version: manifest.version, arch: process.arch, instructionSet };

export async function schedulersFound(): Promise<SchedulerName[]> {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const found = schedulerNames.map((name) =>
    Promise.any(folders.map((folder) => access(join(folder, schedulers[name].program), constants.X_OK))).then(
      () => [name],
      () => [],
    ),
  );
  return (await Promise.all(found)).flat();
}

export async function requireScheduler({ scheduler }: Cluster): Promise<void> {
  if (!(await schedulersFound()).includes(scheduler))
    throw new InputError(
      `${schedulers[scheduler].program} was not found. Run this on a computer that can submit jobs, or write a folder to take there (--pack).`,
    );
}

/**
 * Gives `work` a batch, and a job that also shows the scheduler's state and is stopped if the batch fails. Afterwards none
 * of its jobs is left in the queue, unless the user's connection was lost.
 */
export async function withBatch<T>(
  { folder, cluster, writer = thisWriter }: { folder: string; cluster: Cluster; writer?: Writer },
  job: Job,
  work: (batch: Batch, job: Job) => Promise<T>,
): Promise<T> {
  let [progress, status]: [Progress, string] = [{ fraction: null }, ''];
  const show = (): void =>
    job.report({ ...progress, message: [progress.message, status].filter(Boolean).join(' · ') });
  const report = ({ fraction, message = progress.message }: Progress): void => {
    progress = { fraction, message };
    show();
  };
  const onStatus = (text: string): void => {
    status = text;
    show();
  };
  const scheduler = schedulers[cluster.scheduler];
  const batch = new Batch({ folder: resolve(folder), cluster, scheduler, writer, onStatus });
  const worded = (error: unknown): never => {
    throw fileError(error, `Cannot work in ${folder}`);
  };
  await batch.open().catch(worded);

  const ended = new AbortController();
  const signal = AbortSignal.any([job.signal, ended.signal]);
  const watching = batch.watch(signal).catch(worded);
  const inChild: Job['inChild'] = (name, input, listener = report) =>
    job.inChild(name, input, listener, signal);
  const working = work(batch, { signal, report, inChild });
  try {
    await Promise.race([working, watching]);
    return await working;
  } finally {
    ended.abort();
    await Promise.allSettled([working, watching]);
    if (!(job.signal.reason instanceof Disconnected))
      await batch.withdraw().catch((error: unknown) => {
        console.error(`Some jobs may still be in the queue. ${toFailure(error).message}`);
      });
  }
}

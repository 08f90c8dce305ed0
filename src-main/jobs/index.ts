import type { Report } from '../contract/progress.ts';
import { dataJobs } from './data-jobs.ts';
import { exportJobs } from './exports/index.ts';

/** What a child can do. Each job is loaded on first use, so that training never loads DuckDB. */
export const jobs = {
  run: async () => (await import('./run.ts')).executeRun,
  packSession: async () => (await import('../formats/session-archive.ts')).packSession,
  unpackSession: async () => (await import('../formats/session-archive.ts')).unpackSession,
  ...dataJobs,
  ...exportJobs,
} satisfies Record<string, () => Promise<(input: never, report: Report) => unknown>>;

export type JobName = keyof typeof jobs;
type Code<N extends JobName> = Awaited<ReturnType<(typeof jobs)[N]>>;
export type JobInput<N extends JobName> = Parameters<Code<N>>[0];
export type JobResult<N extends JobName> = Awaited<ReturnType<Code<N>>>;

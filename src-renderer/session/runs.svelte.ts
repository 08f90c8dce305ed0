// The session's runs, and their results where they are fresh. A view that orders a run does so with a `Task`.
import type { JobStatus } from '../../src-main/contract/api.ts';
import type { ClusterInput } from '../../src-main/contract/cluster.ts';
import type { OptionsOf, PointOf, ResultOf, Run, RunName } from '../../src-main/contract/runs/index.ts';
import { call } from './client.ts';
import { storedResult } from './results.svelte.ts';
import { session } from './session.svelte.ts';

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

/** The oldest comes first. */
export const runsOf = <K extends RunName>(kind: K): Run<K>[] =>
  session.runs.filter((run) => run.kind === kind) as Run<K>[];

export const pointsOf = <K extends RunName>({ id }: Run<K>): PointOf<K>[] =>
  (session.points.get(id) ?? []) as PointOf<K>[];

export const jobOf = ({ id }: { id: string }): JobStatus | undefined =>
  session.jobs.find((job) => job.id === id);

export const startRun = <K extends RunName>(
  kind: K,
  options: OptionsOf<K>,
  cluster?: ClusterInput,
): Promise<Run<K>> => call('startRun', { kind, options, cluster }) as Promise<Run<K>>;

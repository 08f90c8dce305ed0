import { join } from 'node:path';
import type { Run } from '../../contract/runs/index.ts';
import { RUNS_FOLDER } from '../../formats/session-file.ts';
import type { Engine } from '../engine.ts';
import { TRAINING_KINDS } from '../run-recipe.ts';
import { removeFolder } from '../workspace.ts';
import { type RunRecord, withIds } from '../run-record.ts';

/** The trainings whose results are current, oldest first. */
export function currentTrainings({ runs }: Engine): Run[] {
  // A model from a file cannot be trained again, and nor can what is built on it.
  const isRepeatable = ({ kind, used }: RunRecord): boolean =>
    TRAINING_KINDS.includes(kind) && used.every(isRepeatable);
  const summaries = runs.records.filter(isRepeatable).map((record) => runs.summary(record));
  return summaries.filter(({ state, stale }) => state === 'done' && !stale);
}

/** Forgets every run, then does these again from the events, or else trains the analysis's learner. Gives the last. */
export async function replay({ runs, folder }: Engine, trainings: Run[]): Promise<string> {
  runs.replaceAll([]);
  await removeFolder(join(folder, RUNS_FOLDER));
  // On other events each run has another ID, which the runs that build on it must follow.
  const newIds = new Map<unknown, string>();
  for (const { id, kind, options } of trainings) {
    const run = runs.start(kind, withIds(options, newIds));
    newIds.set(id, run.id);
    await run.result;
  }
  return [...newIds.values()].at(-1) ?? runs.start('train', {}).id;
}

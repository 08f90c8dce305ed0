import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestTrial } from '../../contract/runs/tune.ts';
import { TRIALS_NAME } from '../../formats/session-file.ts';
import { withSignalWeights } from '../../learners/balance.ts';
import { search, type StoredTrial } from '../../validation/tuning/search.ts';
import type { RunCode } from '../run.ts';

export const tuneRun: RunCode<'tune'> = (input, { frames, seed, report, folder }) => {
  const path = join(folder, TRIALS_NAME);
  const finished = existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as StoredTrial[]) : [];
  const stored = [...finished];
  const store = (trials: StoredTrial[]): void => {
    stored.push(...trials);
    // A cancel kills this process at any moment, and a rename is never half done.
    writeFileSync(`${path}.new`, JSON.stringify(stored));
    renameSync(`${path}.new`, path);
  };
  const trials = search(withSignalWeights(frames.train, input.choice.settings), input, {
    seed,
    report,
    finished,
    store,
  });
  return { best: bestTrial(trials) ?? trials[0], trials };
};

import { range, shuffler } from 'd3-array';
import { binnedColumns } from '../frames/binned.ts';
import type { TrainingSet } from '../learners/learner.ts';
import { forestImportances } from '../learners/trees/forest.ts';
import { randomStream } from '../numerics/random.ts';
import { spreadOf } from '../validation/cross-validate.ts';

/** The best of fewer would be too easy to beat. */
const MIN_SHADOWS = 5;

function zScore(losses: Float64Array): number {
  const { mean, sd } = spreadOf([...losses]);
  return sd > 0 ? (mean / sd) * Math.sqrt(losses.length) : 0;
}

/** Grows one forest on some columns and on shuffled shadows of them, and gives each its permutation importance. */
export function shadowImportances(
  training: TrainingSet,
  columns: number[],
  forest: { trees: number; depth: number; seed: number },
): { real: number[]; shadows: number[] } {
  const binned = binnedColumns(training.frame);
  const real = columns.map((column) => binned[column]);
  const shuffle = shuffler(randomStream(forest.seed, 'shadows'));
  const shadows = range(Math.max(real.length, MIN_SHADOWS)).map((index) => {
    const { bins, edges } = real[index % real.length];
    return { edges, bins: shuffle(bins.slice()) };
  });
  const scores = forestImportances(training, [...real, ...shadows], forest).map(zScore);
  return { real: scores.slice(0, real.length), shadows: scores.slice(real.length) };
}

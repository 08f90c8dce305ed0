// What the training events in each leaf of a finished tree say.
import type { Tree } from '../../contract/model/trees.ts';
import type { Frame } from '../../frames/frame.ts';
import { margins } from '../../models/score.ts';
import type { TrainingSet } from '../learner.ts';
import { truthsOf } from '../objectives/objective.ts';

/** Gives the leaf of each of the frame's rows. */
export function leavesOf(tree: Tree, frame: Frame): Float64Array {
  const numbered = { ...tree, value: tree.feature.map((_, node) => node) };
  return margins({ predictor: { kind: 'trees', intercept: 0, trees: [numbered] } }, frame);
}

/**
 * Gives, for each quantile, copies of the trees that sum to the mean over them of that quantile in each leaf. Leaves of a
 * few events cannot cancel negative weights, so their sizes count.
 */
export function quantileTrees(
  trees: Tree[],
  { frame, rows, weights }: TrainingSet,
  quantiles: number[],
): Tree[][] {
  const truths = truthsOf(frame);
  const rising = rows.toSorted((a, b) => truths[a] - truths[b]);
  const byTree = trees.map((tree) => {
    const leaves = leavesOf(tree, frame);
    const totals = new Float64Array(tree.value.length);
    for (const row of rising) totals[leaves[row]] += Math.abs(weights[row]);
    return quantiles.map((quantile) => {
      const [value, below] = [tree.value.map(() => 0), new Float64Array(totals.length)];
      for (const row of rising) {
        const leaf = leaves[row];
        if (below[leaf] < quantile * totals[leaf]) value[leaf] = truths[row] / trees.length;
        below[leaf] += Math.abs(weights[row]);
      }
      return { ...tree, value };
    });
  });
  return quantiles.map((_, output) => byTree.map((copies) => copies[output]));
}

import type { Trees } from '../contract/model/trees.ts';
import { marginOf } from '../statistics/scores.ts';
import type { Frame } from '../frames/frame.ts';
import { assignBins, inBatches } from '../kernels/binning.ts';
import { addTrees } from '../kernels/tree-scoring.ts';
import type { Rows } from '../numerics/rows.ts';
import { packTrees } from './trees-packed.ts';

/** The margins that the first `count` trees give, for each of the ascending `counts`, in one pass over the trees. */
export function stagedMargins(
  model: Trees,
  frame: Frame,
  counts: readonly number[],
  rows?: Rows,
): Float64Array[] {
  const { inputs, nodes, starts } = packTrees(model);
  const bins = inBatches(inputs, frame.rowCount).flatMap((batch) =>
    assignBins(
      batch.map(({ feature }) => frame.columns[feature].values()),
      batch.map(({ edges }) => edges),
      rows,
    ),
  );
  const sums = new Float64Array(rows?.length ?? frame.rowCount).fill(model.intercept);
  let added = 0;
  return counts.map((wanted, stage) => {
    const count = Math.min(wanted, model.trees.length);
    addTrees(nodes, starts.subarray(added, count + 1), bins, sums);
    added = count;
    // A forest's leaves are shares of a mean over all its trees.
    if (model.sumsToScore) return sums.map((sum) => marginOf(sum * (model.trees.length / count)));
    return stage + 1 < counts.length ? sums.slice() : sums;
  });
}

/** The log-odds of signal for each of `rows`, or for every row. */
export function treeMargins(model: Trees, frame: Frame, rows?: Rows): Float64Array {
  return stagedMargins(model, frame, [model.trees.length], rows)[0];
}

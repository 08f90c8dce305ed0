import type { Trees } from '../contract/model/trees.ts';
import { marginOf } from '../statistics/scores.ts';
import type { Frame } from '../frames/frame.ts';
import { assignBins, inBatches } from '../kernels/binning.ts';
import { treeKernels } from '../kernels/trees.ts';
import type { Rows } from '../numerics/rows.ts';
import { borrow, giveBack } from '../numerics/spare-memory.ts';
import { type PackedTrees, packTrees } from './trees-packed.ts';

const CACHE_LINE = 64;

/** Gives a sum of its own for each output. */
export function byOutput({ intercepts, trees, ...rest }: Trees): Trees[] {
  const rounds = trees.length / (intercepts?.length ?? 1);
  return (intercepts ?? [rest.intercept]).map((intercept, k) => ({
    ...rest,
    intercept,
    trees: trees.slice(k * rounds, (k + 1) * rounds),
  }));
}

/** The inverse of `byOutput`. The sums must have as many trees each. */
export const ofOutputs = (sums: Trees[]): Trees =>
  sums.length === 1
    ? sums[0]
    : {
        ...sums[0],
        intercepts: sums.map(({ intercept }) => intercept),
        trees: sums.flatMap(({ trees }) => trees),
      };

/** Their memory is borrowed. */
export function binsFor(inputs: PackedTrees['inputs'], frame: Frame, rows?: Rows): Uint8Array[] {
  const count = rows?.length ?? frame.rowCount;
  const stride = CACHE_LINE * Math.ceil(count / CACHE_LINE);
  return inBatches(inputs, frame.rowCount).flatMap((batch) => {
    const memory = borrow(batch.length * stride);
    return assignBins(
      batch.map(({ feature }) => frame.columns[feature].values()),
      batch.map(({ edges }) => edges),
      rows,
      batch.map((_, at) => new Uint8Array(memory.buffer, at * stride, count)),
    );
  });
}

/** Gives the outputs after each of the ascending `counts` of rounds, in one pass over the trees. */
export function stagedOutputs(
  model: Trees,
  frame: Frame,
  counts: readonly number[],
  rows?: Rows,
): Float64Array[][] {
  const { inputs, nodes, starts } = packTrees(model);
  const bins = binsFor(inputs, frame, rows);
  const { intercepts = [model.intercept] } = model;
  const rounds = model.trees.length / intercepts.length;
  const sums = intercepts.map((start) => new Float64Array(rows?.length ?? frame.rowCount).fill(start));
  const outputOf = intercepts.length === 1 ? marginOf : Math.log;
  const stages = counts.map((wanted, stage) => {
    const [from, to] = [counts[stage - 1] ?? 0, wanted].map((count) => Math.min(count, rounds));
    return sums.map((own, output) => {
      treeKernels.addTrees(
        nodes,
        starts.subarray(output * rounds + from, output * rounds + to + 1),
        bins,
        own,
      );
      // A forest's leaves are shares of a mean over all its trees.
      if (model.sumsToScore) return own.map((sum) => outputOf(sum * (rounds / to)));
      return stage + 1 < counts.length ? own.slice() : own;
    });
  });
  bins.forEach(giveBack);
  return stages;
}

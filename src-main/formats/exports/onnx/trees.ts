import type { Trees } from '../../../contract/model/trees.ts';
import { withInterceptInside } from '../plain-trees.ts';
import { splitAt } from '../../splits.ts';
import { type Graph, TREE_OPERATOR } from './graph.ts';

/** Keeps a forest's shares, which are summed in float32, clear of 0. */
const SMALLEST_SHARE = 1e-12;

export function treeMargins(graph: Graph, inputs: string, model: Trees): string {
  const trees = withInterceptInside(model);
  const nodes = trees.flatMap((tree, id) =>
    tree.low.map((low, node) => ({ id, node, low, value: tree.value[node], ...splitAt(tree, node) })),
  );
  const ofSplits = (valueOf: (split: (typeof nodes)[number]) => number): number[] =>
    nodes.map((node) => (node.feature < 0 ? 0 : valueOf(node)));
  // A forest also sums the background's share, as 1 less a float32 score would lose the margin's digits.
  const count = model.intercepts?.length ?? 1;
  const hasTwoShares = model.sumsToScore && count === 1;
  const targetsOf = ({ id }: { id: number }): number[] => (hasTwoShares ? [0, 1] : [id % count]);
  const leaves = nodes.filter(({ feature }) => feature < 0);
  const shares = leaves.flatMap(({ value }) => (hasTwoShares ? [value, 1 / trees.length - value] : value));

  const sums = graph.toDouble(
    graph.op(TREE_OPERATOR, [inputs], {
      n_targets: hasTwoShares ? 2 : count,
      aggregate_function: 'SUM',
      post_transform: 'NONE',
      nodes_treeids: nodes.map(({ id }) => id),
      nodes_nodeids: nodes.map(({ node }) => node),
      nodes_modes: nodes.map(({ feature }) => (feature < 0 ? 'LEAF' : 'BRANCH_LT')),
      nodes_featureids: ofSplits(({ feature }) => feature),
      nodes_values: Float32Array.from(ofSplits(({ threshold }) => threshold)),
      nodes_truenodeids: ofSplits(({ low }) => low),
      nodes_falsenodeids: ofSplits(({ low }) => low + 1),
      nodes_missing_value_tracks_true: ofSplits(({ missingGoesLow }) => Number(missingGoesLow)),
      target_treeids: leaves.flatMap((leaf) => targetsOf(leaf).map(() => leaf.id)),
      target_nodeids: leaves.flatMap((leaf) => targetsOf(leaf).map(() => leaf.node)),
      target_ids: leaves.flatMap(targetsOf),
      target_weights: Float32Array.from(shares),
    }),
  );
  if (!model.sumsToScore) return sums;
  const logs = graph.op('Log', [graph.with('Max', sums, SMALLEST_SHARE)]);
  return hasTwoShares ? graph.op('Sub', [graph.columns(logs, [0]), graph.columns(logs, [1])]) : logs;
}

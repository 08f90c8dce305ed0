import type { Tree, Trees } from '../../../contract/model/trees.ts';
import { finiteFloat } from '../../../numerics/float32.ts';
import { withInterceptInside } from '../plain-trees.ts';
import { type Graph, TREE_OPERATOR } from './graph.ts';

/** Keeps a forest's shares, which are summed in float32, clear of 0. */
const SMALLEST_SHARE = 1e-12;

export function treeMargins(graph: Graph, inputs: string, model: Trees): string {
  const trees = withInterceptInside(model);
  const ofNodes = <T>(value: (tree: Tree, node: number, id: number) => T): T[] =>
    trees.flatMap((tree, id) => tree.feature.map((_, node) => value(tree, node, id)));
  const ofSplits = (value: (tree: Tree, node: number) => number): number[] =>
    ofNodes((tree, node) => (tree.feature[node] < 0 ? 0 : value(tree, node)));
  // A forest also sums the background's share, as 1 less a float32 score would lose the margin's digits.
  const targets = model.sumsToScore ? [0, 1] : [0];
  const ofLeaves = (value: (tree: Tree, node: number, id: number, target: number) => number): number[] =>
    trees.flatMap((tree, id) =>
      tree.feature.flatMap((feature, node) =>
        feature < 0 ? targets.map((it) => value(tree, node, id, it)) : [],
      ),
    );

  const sums = graph.toDouble(
    graph.op(TREE_OPERATOR, [inputs], {
      n_targets: targets.length,
      aggregate_function: 'SUM',
      post_transform: 'NONE',
      nodes_treeids: ofNodes((_, __, id) => id),
      nodes_nodeids: ofNodes((_, node) => node),
      nodes_modes: ofNodes(({ feature }, node) => (feature[node] < 0 ? 'LEAF' : 'BRANCH_LT')),
      nodes_featureids: ofSplits(({ feature }, node) => feature[node]),
      nodes_values: Float32Array.from(ofSplits(({ threshold }, node) => finiteFloat(threshold[node]))),
      nodes_truenodeids: ofSplits(({ low }, node) => low[node]),
      nodes_falsenodeids: ofSplits(({ low }, node) => low[node] + 1),
      nodes_missing_value_tracks_true: ofSplits(({ missingGoesLow }, node) => Number(missingGoesLow[node])),
      target_treeids: ofLeaves((_, __, id) => id),
      target_nodeids: ofLeaves((_, node) => node),
      target_ids: ofLeaves((_, __, ___, target) => target),
      target_weights: Float32Array.from(
        ofLeaves(({ value }, node, _, target) =>
          target === 0 ? value[node] : 1 / trees.length - value[node],
        ),
      ),
    }),
  );
  if (!model.sumsToScore) return sums;
  const logs = graph.op('Log', [graph.with('Max', sums, SMALLEST_SHARE)]);
  return graph.op('Sub', [graph.columns(logs, [0]), graph.columns(logs, [1])]);
}

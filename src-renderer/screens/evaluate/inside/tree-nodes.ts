import { bisectLeft, rollups, sum } from 'd3';
import type { Tree } from '../../../../src-main/contract/model/trees.ts';

export interface TreeNode {
  index: number;
  /** Null at a leaf. */
  split: {
    feature: number;
    threshold: number;
    missingGoesLow: boolean;
    low: TreeNode;
    high: TreeNode;
  } | null;
  value: number;
  /** Yields of training events. An imported tree has none, which shows as NaN. */
  signal: number;
  background: number;
  /** Signal's share with the classes balanced, as they are in training. */
  balancedPurity: number;
  /** Its share of the training events, with the classes balanced. */
  share: number;
}

/** Linked nodes, with the root first. */
export function nodesOf(tree: Tree): TreeNode[] {
  const nodes: TreeNode[] = new Array(tree.feature.length);
  const shareOf = (yields: number[] | undefined, index: number): number =>
    yields ? Math.max(yields[index] / yields[0], 0) : NaN;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const [signal, background] = [shareOf(tree.signal, index), shareOf(tree.background, index)];
    const [feature, low] = [tree.feature[index], tree.low[index]];
    const { threshold, missingGoesLow } = tree;
    nodes[index] = {
      index,
      split:
        feature < 0
          ? null
          : {
              feature,
              threshold: threshold[index],
              missingGoesLow: missingGoesLow[index],
              low: nodes[low],
              high: nodes[low + 1],
            },
      value: tree.value[index],
      signal: tree.signal?.[index] ?? NaN,
      background: tree.background?.[index] ?? NaN,
      balancedPurity: signal + background > 0 ? signal / (signal + background) : 0.5,
      share: (signal + background) / 2,
    };
  }
  return nodes;
}

/** The features that it splits on, those that divide the most events first. */
export function busiestFeatures(nodes: TreeNode[]): number[] {
  const splits = nodes.flatMap(({ split, share }) => (split ? [{ feature: split.feature, share }] : []));
  return rollups(
    splits,
    (same) => sum(same, ({ share }) => share),
    ({ feature }) => feature,
  )
    .sort(([, a], [, b]) => b - a)
    .map(([feature]) => feature);
}

interface GridAxis {
  feature: number;
  /** Rising. */
  values: number[];
}

type Span = [start: number, end: number];

/**
 * The balanced purity of the leaf at each point of a grid, with the first axis running fastest. At a split on any
 * other feature both branches count, in proportion to their events.
 */
export function purityGrid(root: TreeNode, axes: [GridAxis, GridAxis]): number[] {
  const width = axes[0].values.length;
  const grid = new Array<number>(width * axes[1].values.length).fill(0);

  function paint({ split, balancedPurity }: TreeNode, spans: Span[], weight: number): void {
    if (spans.some(([start, end]) => start >= end)) return;
    if (!split) {
      for (let row = spans[1][0]; row < spans[1][1]; row++) {
        for (let column = spans[0][0]; column < spans[0][1]; column++)
          grid[row * width + column] += weight * balancedPurity;
      }
      return;
    }
    const { feature, threshold, low, high } = split;
    const axis = axes.findIndex((candidate) => candidate.feature === feature);
    if (axis < 0) {
      const goingLow = low.share + high.share > 0 ? low.share / (low.share + high.share) : 0.5;
      paint(low, spans, weight * goingLow);
      paint(high, spans, weight * (1 - goingLow));
      return;
    }
    const [start, end] = spans[axis];
    const edge = bisectLeft(axes[axis].values, threshold, start, end);
    paint(low, spans.with(axis, [start, edge]), weight);
    paint(high, spans.with(axis, [edge, end]), weight);
  }

  paint(
    root,
    axes.map(({ values }) => [0, values.length]),
    1,
  );
  return grid;
}

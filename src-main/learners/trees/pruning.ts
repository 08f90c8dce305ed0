// Ways to cut back a grown tree. Each marks the splits to keep, whose parents it also keeps.
import { greatest } from 'd3-array';
import type { OwnTree } from '../../contract/model/trees.ts';

type Splits = Pick<OwnTree, 'feature' | 'low' | 'gain'>;

/** The splits that growing would make if it always took the best one open to it, up to a number of nodes. */
export function bestFirst({ feature, low, gain }: Splits, maxNodes: number): boolean[] {
  if (feature.length <= maxNodes) return feature.map((index) => index >= 0);
  const kept = feature.map(() => false);
  const open = new Set([0]);
  for (let nodes = 3; nodes <= maxNodes; nodes += 2) {
    const best = greatest(open, (node) => gain[node]) as number;
    kept[best] = true;
    open.delete(best);
    for (const child of [low[best], low[best] + 1]) if (feature[child] >= 0) open.add(child);
  }
  return kept;
}

/** Of the `kept` splits, the subtree of least impurity plus `cost` for each leaf (Breiman and others, 1984). */
export function costComplexity({ low, gain }: Splits, kept: boolean[], cost: number): boolean[] {
  const worth = new Float64Array(kept.length);
  for (let node = kept.length - 1; node >= 0; node--) {
    if (kept[node]) worth[node] = Math.max(0, gain[node] - cost + worth[low[node]] + worth[low[node] + 1]);
  }
  return kept.map((_, node) => worth[node] > 0);
}

/** The nodes that can be reached through the `kept` splits, numbered afresh. */
export function subtree(tree: OwnTree, kept: boolean[]): OwnTree {
  const nodes = [0];
  const low: number[] = [];
  for (const node of nodes) {
    low.push(kept[node] ? nodes.length : 0);
    if (kept[node]) nodes.push(tree.low[node], tree.low[node] + 1);
  }
  const pick = <T>(values: T[]): T[] => nodes.map((node) => values[node]);
  const ofSplits = <T>(values: T[], atLeaf: T): T[] =>
    nodes.map((node) => (kept[node] ? values[node] : atLeaf));
  return {
    feature: ofSplits(tree.feature, -1),
    threshold: ofSplits(tree.threshold, 0),
    missingGoesLow: ofSplits(tree.missingGoesLow, true),
    low,
    value: pick(tree.value),
    gain: ofSplits(tree.gain, 0),
    signal: pick(tree.signal),
    background: pick(tree.background),
  };
}

// What the readers of other programs' models share.
import { max, min, sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { type Recipe, sentinelSchema } from '../../contract/recipe.ts';
import type { SettingValues } from '../../contract/settings.ts';
import type { Split } from '../splits.ts';

export interface OutsideModel extends Pick<Recipe, 'features' | 'formulas' | 'sentinels'> {
  classifier: Classifier;
  learner: string;
  settings: SettingValues;
  /** How its scores relate to those of its own reader. */
  notes: string[];
}

/** Separatrix's own exports carry their sentinels as JSON. */
export function ownSentinels(json = '[]'): Recipe['sentinels'] {
  try {
    return sentinelSchema.array().parse(JSON.parse(json));
  } catch {
    throw new InputError('its list of sentinels is damaged');
  }
}

export interface Fork<Node> extends Split {
  children: [low: Node, high: Node];
}

/** Lays out a tree from its root. `open` gives a node's fork, or its value if it is a leaf. */
export function layOut<Node>(
  root: Node,
  open: (node: Node) => Fork<Node> | number,
  coverOf?: (node: Node) => number,
): Tree {
  const tree: Tree = { feature: [], threshold: [], missingGoesLow: [], low: [], value: [] };
  const nodes = new Set([root]);
  for (const node of nodes) {
    const found = open(node);
    const fork = typeof found === 'number' ? null : found;
    tree.feature.push(fork?.feature ?? -1);
    tree.threshold.push(fork?.threshold ?? 0);
    tree.missingGoesLow.push(fork?.missingGoesLow ?? true);
    tree.low.push(fork ? nodes.size : 0);
    tree.value.push(typeof found === 'number' ? found : 0);
    for (const child of fork?.children ?? []) {
      if (nodes.has(child)) throw new InputError('it is damaged, as its nodes do not form a tree');
      nodes.add(child);
    }
  }
  const cover = coverOf && [...nodes].map(coverOf);
  return cover?.every(Number.isFinite) && cover[0] > 0 ? { ...tree, cover } : tree;
}

/** What float32 leaves may be off by, in all. */
const ROUNDING = 1e-6;
/** Holds a unanimous score clear of 0 and 1, where its log-odds would not be finite. */
const CLEARANCE = 1e-9;

/** Trees whose sum is the score itself. */
export function summingToScore(intercept: number, trees: Tree[]): Trees {
  const leaves = trees.map(({ feature, value }) => value.filter((_, node) => feature[node] < 0));
  const [lowest, highest] = [min, max].map((end) => intercept + sum(leaves, (values) => end(values)));
  const overshoot = Math.max(0, -lowest, highest - 1);
  if (overshoot > ROUNDING)
    throw new InputError('its output is not bound to lie between 0 and 1, so it is no score');
  const room = overshoot + CLEARANCE;
  const shrunk = (value: number): number => value / (1 + 2 * room);
  return {
    kind: 'trees',
    intercept: shrunk(intercept + room),
    trees: trees.map((tree) => ({ ...tree, value: tree.value.map(shrunk) })),
    sumsToScore: true,
  };
}

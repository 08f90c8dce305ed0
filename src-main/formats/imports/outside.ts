// What the readers of other programs' models share.
import { max, min, sum } from 'd3-array';
import { z } from 'zod';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { type Recipe, sentinelSchema } from '../../contract/recipe.ts';
import type { SettingValues } from '../../contract/settings.ts';
import {
  type Discriminant,
  discriminantSchema,
  MAX_CLASSES,
  type ModelTarget,
  modelTargetSchema,
} from '../../contract/target.ts';
import { ofOutputs } from '../../models/trees.ts';
import type { Split } from '../splits.ts';

export interface OutsideModel extends Pick<Recipe, 'features' | 'formulas' | 'sentinels'> {
  classifier: Classifier;
  target?: ModelTarget;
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

/** What a model's outputs mean, where they are no plain score. */
export interface Meaning {
  target?: ModelTarget;
  discriminant?: Discriminant;
  notes: string[];
}

/** They carry this as JSON too. */
export function ownMeaning(json: string): Meaning {
  try {
    const schema = z.object({ target: modelTargetSchema, discriminant: discriminantSchema.optional() });
    return { ...schema.parse(JSON.parse(json)), notes: [] };
  } catch {
    throw new InputError('its description of the target is damaged');
  }
}

/** Classes that a file only counts are named by their numbers. No file says which is signal, so the one at `signal` is. */
export function ofClasses(given: string[] | number, signal: number): Meaning {
  const count = typeof given === 'number' ? given : given.length;
  if (!(count > 2 && count <= MAX_CLASSES))
    throw new InputError(`it has ${count} classes, and a multiclass model may have 3 to ${MAX_CLASSES}`);
  const names = typeof given === 'number' ? Array.from({ length: count }, (_, label) => `${label}`) : given;
  const isSignal = names.map((_, label) => Number(label === signal));
  return {
    target: { kind: 'classes', names },
    discriminant: { signal: isSignal, background: isSignal.map((own) => 1 - own) },
    notes: [
      `It gives a probability to each of the classes ${names.join(', ')}. Its discriminant is that of ${names[signal]}.`,
    ],
  };
}

export const ofValue = (expression = 'target', quantiles?: number[]): Meaning => ({
  target: { kind: 'values', expression, quantiles },
  notes: [
    quantiles
      ? "It predicts quantiles, and each event's are sorted so that none cross."
      : 'It predicts a value.',
  ],
});

/** Gives the sums of trees that take the outputs in turn, unless `outputOf` says otherwise. */
export function summedByOutput(
  intercepts: number[],
  trees: Tree[],
  outputOf = (tree: number): number => tree % intercepts.length,
): Trees {
  const sums = intercepts.map((intercept, output): Trees => ({
    kind: 'trees',
    intercept,
    trees: trees.filter((_, at) => outputOf(at) === output),
  }));
  if (sums.some((own) => own.trees.length * sums.length !== trees.length))
    throw new InputError('it is damaged, as its outputs do not have as many trees each');
  return ofOutputs(sums);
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

import { z } from 'zod';
import { chosenFeatures } from '../analysis.ts';
import type { Tree } from '../model/trees.ts';
import { runKind } from './kind.ts';

export interface TreeView {
  /** How many trees the model holds, its members' included. */
  count: number;
  /** What the tree's features index: the model's features, after any preprocessing. */
  features: string[];
  tree: Tree;
  /** The leaves hold shares of a score, and not of a margin. */
  sumsToScore: boolean;
}

/** One tree of a trained model, or its last if it has fewer. Null for a model without trees. */
export const treeView = runKind<TreeView | null>()({
  version: 1,
  title: 'Drawing a tree',
  lane: 'short',
  options: z.object({ model: z.string(), index: z.int().nonnegative() }),
  basis: ({ model }) => model,
  uses: ({ model }) => [model],
  request: (_, { index }) => ({ input: { index }, parts: [], columns: [] }),
});

export interface TreeEvents {
  /** For each of the two inputs, the range that holds nearly all events. */
  ranges: { low: number; high: number }[];
  events: { signal: boolean; values: number[] }[];
}

/** Some of a model's training events as one of its trees sees them, in two of that tree's `features`. */
export const treeEvents = runKind<TreeEvents>()({
  version: 1,
  title: "Drawing a tree's regions",
  lane: 'short',
  options: z.object({
    model: z.string(),
    index: z.int().nonnegative(),
    features: z.array(z.string()).length(2),
  }),
  basis: ({ model }) => model,
  uses: ({ model }) => [model],
  request: (analysis, { index, features }) => ({
    input: { index, features },
    parts: ['train'],
    columns: chosenFeatures(analysis),
  }),
});

import { z } from 'zod';

/** Parallel arrays, one element a node, with the root first and each child after its parent. */
const nodesSchema = z.object({
  /** -1 at a leaf. */
  feature: z.array(z.int().min(-1)).min(1),
  /** It is a float32. An event goes to the left child, which files call `low`, when its value is below it. */
  threshold: z.array(z.number()),
  missingGoesLow: z.array(z.boolean()),
  /** The right child is the node after the left one. */
  low: z.array(z.int().nonnegative()),
  /** Read only at a leaf. */
  value: z.array(z.number()),
  /** How much a split improved the fit. An imported tree may lack this and the yields. */
  gain: z.array(z.number()).optional(),
  /** The physical weight of the training events that reach each node. */
  signal: z.array(z.number()).optional(),
  background: z.array(z.number()).optional(),
  /** An imported tree may have this in place of the yields: its own program's weight of each node. */
  cover: z.array(z.number()).optional(),
});
export type Tree = z.infer<typeof nodesSchema>;
/** A tree that was grown here. */
export type OwnTree = Required<Omit<Tree, 'cover'>>;

function isTree(tree: Tree): boolean {
  const count = tree.feature.length;
  if (Object.values(tree).some((values) => values && values.length !== count)) return false;
  const hasParent = new Uint8Array(count);
  return tree.feature.every((feature, node) => {
    if (node > 0 && !hasParent[node]) return false;
    const low = tree.low[node];
    return feature < 0 || (low > node && low + 1 < count && !hasParent[low]++ && !hasParent[low + 1]++);
  });
}

export const treeSchema = nodesSchema.refine(isTree, 'The nodes do not form a tree');

/** The sum is the intercept plus the value of the leaf that the event reaches in each tree. */
export const treesSchema = z.object({
  kind: z.literal('trees'),
  intercept: z.number(),
  /** With K outputs, these replace `intercept`, and each output sums its own of K equal runs of the trees. */
  intercepts: z.array(z.number()).min(2).optional(),
  trees: z.array(treeSchema),
  /**
   * The sum is the margin, unless this is set. A forest's sum is the score itself, and its leaves keep it
   * strictly between 0 and 1.
   */
  sumsToScore: z.boolean().optional(),
});
export type Trees = z.infer<typeof treesSchema>;

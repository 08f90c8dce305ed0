import { z } from 'zod';

/** Parallel arrays, one element a node, with the root first and each child after its parent. */
export const treeSchema = z.object({
  /** -1 at a leaf. */
  feature: z.array(z.int().min(-1)),
  /** A float32. An event goes low when its value is below it. */
  threshold: z.array(z.number()),
  missingGoesLow: z.array(z.boolean()),
  /** The high child is the node after the low one. */
  low: z.array(z.int().nonnegative()),
  value: z.array(z.number()),
});
export type Tree = z.infer<typeof treeSchema>;

/** The margin is the intercept plus the value of the leaf that the event reaches in each tree. */
export const treesSchema = z.object({
  kind: z.literal('trees'),
  intercept: z.number(),
  trees: z.array(treeSchema),
});
export type Trees = z.infer<typeof treesSchema>;

import { kernels } from './addon.ts';

/** Trees that cut on bins. Each array has one element a node. */
export interface BinnedNodes {
  /** -1 at a leaf. */
  feature: Int32Array;
  lastLowBin: Uint8Array;
  missingGoesLow: Uint8Array;
  /** Counted from the tree's own root. */
  low: Uint32Array;
}

/** Adds each event's leaf values to `sums`. Tree t has the nodes from starts[t] up to starts[t + 1]. */
export const { addTrees } = kernels<{
  addTrees(
    nodes: BinnedNodes & { value: Float64Array },
    starts: Uint32Array,
    bins: Uint8Array[],
    sums: Float64Array,
  ): void;
}>();

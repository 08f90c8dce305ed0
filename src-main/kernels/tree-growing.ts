import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import type { BinnedNodes } from './tree-scoring.ts';

export interface TreeEvents {
  /** These four are indexed by frame row. `yields` are the physical weights. */
  bins: Uint8Array[];
  labels: Uint8Array;
  weights: Float64Array;
  yields: Float64Array;
  binCounts: Uint16Array;
  /** The fit numbers its events in this order, the training ones first. */
  trainRows: Rows;
  heldOutRows: Rows;
}

const criteria = ['newton', 'gini', 'entropy'] as const;

export interface Growth {
  /** Gini and entropy need each curvature to be a weight, and each gradient that weight signed by class. */
  criterion: (typeof criteria)[number];
  depth: number;
  featuresPerSplit: number;
  subsample: number;
  l2: number;
  /** The least on each side of a split: curvature, its share of the whole tree's, and effective events. */
  leastCurvature: number;
  leastShare: number;
  leastEvents: number;
  leastGain: number;
}

/** The sums are unrounded, and over all the training events that reach a node. */
export interface GrownTree extends BinnedNodes {
  gain: Float32Array;
  gradient: Float64Array;
  curvature: Float64Array;
  signal: Float64Array;
  background: Float64Array;
}

export interface Resampling {
  /** By training event. Those that share a key are drawn together. */
  keys: Uint32Array;
  /** By label, the share of a resample that is kept. Those kept weigh more, to make up for the others. */
  keptShares: Float64Array;
}

/** By training event: the sum of the purities that the trees which left it out give it, and their number. */
export interface OutOfBagSums {
  purity: Float64Array;
  trees: Uint32Array;
}

export type Loss = 'logistic' | 'exponential';

type Handle = object;

const native = kernels<{
  openTreeFit(events: TreeEvents, growth: Omit<Growth, 'criterion'> & { criterion: number }): Handle;
  closeTreeFit(fit: Handle): void;
  startBoosting(fit: Handle, exponential: boolean, intercept: number): void;
  growTree(fit: Handle, seed: number): GrownTree;
  addLastTree(fit: Handle, values: Float32Array): Float64Array;
  growForest(
    fit: Handle,
    resampling: Resampling,
    seeds: Uint32Array,
    purity: Float64Array,
    trees: Uint32Array,
  ): GrownTree[];
  permutationLosses(fit: Handle, resampling: Resampling, seeds: Uint32Array): Float64Array;
}>();

/** The events of one fit, in native memory, and the loops over them. */
export class TreeGrower {
  readonly #fit: Handle;

  private constructor(events: TreeEvents, growth: Growth) {
    this.#fit = native.openTreeFit(events, { ...growth, criterion: criteria.indexOf(growth.criterion) });
  }

  /** Frees the native memory as soon as `use` ends. */
  static with<T>(events: TreeEvents, growth: Growth, use: (grower: TreeGrower) => T): T {
    const grower = new TreeGrower(events, growth);
    try {
      return use(grower);
    } finally {
      native.closeTreeFit(grower.#fit);
    }
  }

  /** Sets every event's margin to `intercept`. */
  startBoosting(loss: Loss, intercept: number): void {
    native.startBoosting(this.#fit, loss === 'exponential', intercept);
  }

  /** Fits a tree to the loss's gradient, which points downhill, at the present margins. */
  grow(seed: number): GrownTree {
    return native.growTree(this.#fit, seed);
  }

  /** Adds to each margin the value of its leaf in the last tree. Returns the mean losses, NaN where there are no events. */
  addLastTree(values: Float32Array): { train: number; heldOut: number } {
    const [train, heldOut] = native.addLastTree(this.#fit, values);
    return { train, heldOut };
  }

  /** A tree for each seed, each on a bootstrap resample. */
  growForest(resampling: Resampling, seeds: Uint32Array, { purity, trees }: OutOfBagSums): GrownTree[] {
    return native.growForest(this.#fit, resampling, seeds, purity, trees);
  }

  /** For each such tree and then each feature, the out-of-bag accuracy lost by shuffling the feature. */
  permutationLosses(resampling: Resampling, seeds: Uint32Array): Float64Array {
    return native.permutationLosses(this.#fit, resampling, seeds);
  }
}

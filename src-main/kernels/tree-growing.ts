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
  findGradients(fit: Handle, exponential: boolean, ...marginsThenGradients: Float32Array[]): Float64Array;
  growTree(fit: Handle, gradient: Float32Array, curvature: Float32Array, seed: number): GrownTree;
  addLeafValues(fit: Handle, values: Float32Array, margins: Float32Array): void;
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
  /** By training event. The gradient points downhill. */
  readonly gradient: Float32Array;
  readonly curvature: Float32Array;
  readonly #fit: Handle;

  private constructor(events: TreeEvents, growth: Growth) {
    this.#fit = native.openTreeFit(events, { ...growth, criterion: criteria.indexOf(growth.criterion) });
    this.gradient = new Float32Array(events.trainRows.length);
    this.curvature = new Float32Array(events.trainRows.length);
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

  /** Sets the gradients at these margins, and returns the mean losses. With none held out, theirs is NaN. */
  findGradients(loss: Loss, margins: Float32Array): { train: number; heldOut: number } {
    const losses = native.findGradients(
      this.#fit,
      loss === 'exponential',
      margins,
      this.gradient,
      this.curvature,
    );
    return { train: losses[0], heldOut: losses[1] };
  }

  grow(seed: number): GrownTree {
    return native.growTree(this.#fit, this.gradient, this.curvature, seed);
  }

  /** Adds to each event's margin the value of its leaf in the tree that was grown last. */
  addLeafValues(values: Float32Array, margins: Float32Array): void {
    native.addLeafValues(this.#fit, values, margins);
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

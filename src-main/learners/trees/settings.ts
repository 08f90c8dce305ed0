// The settings that tree learners share. Each learner gives its own defaults and search ranges.
import type { NumberSetting } from '../../contract/settings.ts';
import { MAX_BINS } from '../../kernels/binning.ts';

const shared = {
  trees: { type: 'integer', label: 'Trees', help: 'How many trees to grow, at most.', min: 1, max: 100_000 },
  depth: {
    type: 'integer',
    label: 'Depth',
    help: 'The most cuts between the root of a tree and a leaf.',
    min: 1,
    max: 100,
  },
  rate: {
    type: 'number',
    label: 'Learning rate',
    help: 'Shrinks each tree. Smaller is more accurate, and needs more trees.',
    min: 0.0001,
    max: 2,
  },
  subsample: {
    type: 'number',
    label: 'Share of events',
    help: "The share of the events, drawn anew for each tree, that chooses the tree's cuts.",
    min: 0.01,
    max: 1,
  },
  colsample: {
    type: 'number',
    label: 'Share of features',
    help: 'The share of the features that is tried at each split.',
    min: 0.001,
    max: 1,
  },
  patience: {
    type: 'integer',
    label: 'Patience',
    help: 'Stop after this many trees that do not help held-out training events. 0 grows every tree.',
    min: 0,
    max: 100_000,
  },
  leaf: {
    type: 'integer',
    label: 'Smallest leaf',
    help: 'The fewest effective events that a leaf may hold.',
    min: 1,
    max: 10_000_000,
  },
  share: {
    type: 'number',
    label: 'Smallest leaf share',
    help: 'The smallest share of the training weight that a leaf may hold.',
    min: 0,
    max: 0.5,
  },
  bins: {
    type: 'integer',
    label: 'Bins',
    help: 'Cuts fall between this many bins of each feature, one of which is for missing values.',
    min: 4,
    max: MAX_BINS,
  },
} as const;

export function treeSetting(
  name: keyof typeof shared,
  value: number,
  search?: NumberSetting['search'],
): NumberSetting {
  return { ...shared[name], default: value, search };
}

import { redundancy } from './pruning.ts';
import { rank, screenPairs } from './ranking.ts';
import { select } from './selection.ts';
import { components, correlate } from './structure.ts';
import { compareSets, importance } from './usefulness.ts';

export const featureRuns = {
  compareSets,
  components,
  correlate,
  importance,
  rank,
  redundancy,
  screenPairs,
  select,
};

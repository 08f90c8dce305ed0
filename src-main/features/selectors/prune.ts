import { pruningSettings } from '../../contract/runs/features/pruning.ts';
import { prune } from '../../statistics/pruning.ts';
import { redundancyOf } from '../redundancy.ts';
import { defineSelector } from './selector.ts';

export const pruning = defineSelector({
  name: 'prune',
  title: 'Pruning',
  summary: 'Drops constants, duplicates and near-copies, and keeps the best ranked of each group.',
  settings: pruningSettings,
  select(frame, thresholds, context) {
    const { kept, dropped } = prune(redundancyOf(frame, context), thresholds);
    return { selected: kept, plot: { kind: 'pruning', dropped }, notes: [] };
  },
});

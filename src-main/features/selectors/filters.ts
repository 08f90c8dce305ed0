// These selectors train no model.
import { pruningSettings } from '../../contract/runs/features/pruning.ts';
import { prune } from '../../statistics/pruning.ts';
import { redundancyOf } from '../redundancy.ts';
import { beatsProbes, rankingSettings } from '../../contract/runs/features/ranking.ts';
import { rankFeatures } from '../ranking.ts';
import { everyEvent } from '../table.ts';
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

export const probes = defineSelector({
  name: 'probes',
  title: 'Probes',
  summary: 'Keeps each feature that, on its own, separates better than shuffled copies of itself.',
  settings: rankingSettings,
  select(frame, { sigmas, ...options }, context) {
    const ranking = rankFeatures(everyEvent(frame), options, context);
    const selected = ranking.features
      .filter((feature) => beatsProbes(feature, sigmas))
      .map(({ name }) => name);
    return { selected, plot: { kind: 'ranking', ranking, sigmas }, notes: [] };
  },
});

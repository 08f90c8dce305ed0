import { beatsProbes, rankingSettings } from '../../contract/runs/features/ranking.ts';
import { rankFeatures } from '../ranking.ts';
import { everyEvent } from '../table.ts';
import { defineSelector } from './selector.ts';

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

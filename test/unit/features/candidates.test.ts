import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { beatsProbes } from '../../../src-main/contract/runs/features/ranking.ts';
import { screenPairs } from '../../../src-main/features/pairs.ts';
import { DEFAULT_RANKING, rankFeatures } from '../../../src-main/features/ranking.ts';
import { everyEvent } from '../../../src-main/features/table.ts';
import { dice, frameOf, quiet } from './tables.ts';

test('noise that the six candidates of an event share passes neither the probes nor the screen of pairs', () => {
  const { normal } = dice(1);
  const keys = Uint32Array.from(range(6000), (row) => row / 6);
  const labels = Uint8Array.from(keys, (event) => event % 2);
  const column = (shift) => {
    const shared = range(1000).map((event) => normal() + shift * (event % 2));
    return Array.from(keys, (event) => shared[event] + normal() / 20);
  };
  const noise = Object.fromEntries(range(40).map((index) => [`noise${index}`, column(0)]));
  const training = everyEvent(frameOf(labels, { useful: column(0.7), ...noise }, { keys }));

  const kept = rankFeatures(training, DEFAULT_RANKING, quiet()).features.filter((one) => beatsProbes(one, 3));
  expect(kept[0].name).toBe('useful');
  expect(kept.length).toBeLessThanOrEqual(3);
  expect(screenPairs(training, quiet().report).pairs).toEqual([]);
});

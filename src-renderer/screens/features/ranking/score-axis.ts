import { max, min } from 'd3';
import {
  keepLine,
  MEASURE_TITLES,
  type Ranking,
} from '../../../../src-main/contract/runs/features/ranking.ts';
import { paddedRange } from '../../../marks/axes.ts';
import type { Axis } from '../../../marks/plot.ts';

/** Holds every interval and keep line. A log axis reaches down to the probes, and no further. */
export function scoreAxis({ measure, features }: Ranking, sigmas: number, log: boolean): Axis {
  const top = max(features, (feature) => Math.max(feature.high, keepLine(feature, sigmas))) || 1;
  const floor = min(features, ({ probes }) => probes.mean || undefined) ?? top;
  const bottom = measure === 'auc' ? 0.5 : log ? Math.max(floor / 2, top * 1e-7) : 0;
  return { domain: paddedRange([bottom, top], { log, room: 0.04 }), log, label: MEASURE_TITLES[measure] };
}

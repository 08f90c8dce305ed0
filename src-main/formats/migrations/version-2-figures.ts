import { balancedAccuracyAt, boundedShare, cutIndex } from '../../statistics/cuts.ts';
import { wholeClasses } from '../../statistics/significance.ts';
import type { Stored } from './migration.ts';

const bounded = (share: number): number => boundedShare(share, 1);
const boundedBand = (band: Stored): Stored => ({
  ...band,
  low: band.low.map(bounded),
  high: band.high.map(bounded),
});

function boundedPerformance(performance: Stored): Stored {
  const { cuts, averagePrecision, efficiencies, band, signalBands } = performance;
  return {
    ...performance,
    balancedAccuracy: balancedAccuracyAt(wholeClasses(cuts), cutIndex(cuts, 0.5)).value,
    averagePrecision: bounded(averagePrecision),
    efficiencies: efficiencies.map((point: Stored) => ({ ...point, efficiency: bounded(point.efficiency) })),
    band: boundedBand(band),
    signalBands: signalBands?.map(boundedBand),
  };
}

/** In version 1 negative weights could carry a share past 0 or 1, and the balanced accuracy did not scale the samples. */
export function boundedFigures(result: Stored): Stored {
  const parts = ['train', 'test', 'outOfFold'].filter((part) => result?.[part]?.cuts);
  return parts.reduce((newer, part) => ({ ...newer, [part]: boundedPerformance(result[part]) }), result);
}

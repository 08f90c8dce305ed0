import { boundedShare } from '../../statistics/cuts.ts';
import type { Metric } from '../../contract/runs/tune.ts';
import { rankedAuc } from '../../metrics/auc.ts';
import { averagePrecision, efficienciesAt } from '../../metrics/roc.ts';
import { countPassing, type Ranked } from '../../metrics/scored.ts';

function balancedAccuracy(ranked: Ranked): number {
  const last = countPassing(ranked, 0) - 1;
  const efficiency = (sums: Float64Array): number =>
    last < 0 ? 0 : boundedShare(sums[last], sums[sums.length - 1]);
  return (efficiency(ranked.signal) + 1 - efficiency(ranked.background)) / 2;
}

export const tuningMetrics: Record<Metric, (ranked: Ranked) => number> = {
  auc: rankedAuc,
  'balanced-accuracy': balancedAccuracy,
  'average-precision': averagePrecision,
  'efficiency-0.01': (ranked) => efficienciesAt(ranked, [0.01])[0],
  'efficiency-0.1': (ranked) => efficienciesAt(ranked, [0.1])[0],
};

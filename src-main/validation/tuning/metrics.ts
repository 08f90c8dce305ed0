import type { Metric } from '../../contract/runs/tune.ts';
import { rankedAuc } from '../../metrics/auc.ts';
import { averagePrecision, efficienciesAt } from '../../metrics/roc.ts';
import type { Ranked } from '../../metrics/scored.ts';

function balancedAccuracy({ margins, labels, weights, totals }: Ranked): number {
  let sum = 0;
  for (let rank = 0; rank < labels.length; rank++) {
    if (Number(margins[rank] >= 0) === labels[rank]) sum += weights[rank] / totals[labels[rank]];
  }
  return sum / 2;
}

export const tuningMetrics: Record<Metric, (ranked: Ranked) => number> = {
  auc: rankedAuc,
  'balanced-accuracy': balancedAccuracy,
  'average-precision': averagePrecision,
  'efficiency-0.01': (ranked) => efficienciesAt(ranked, [0.01])[0],
  'efficiency-0.1': (ranked) => efficienciesAt(ranked, [0.1])[0],
};

import { InputError } from '../contract/errors.ts';
import { aucMetric } from './auc.ts';
import type { Metric } from './metric.ts';
import { averagePrecisionMetric, balancedAccuracyMetric, efficiencyMetric } from './roc.ts';

/** The window lists them in this order. */
export const metrics: Metric[] = [
  aucMetric,
  balancedAccuracyMetric,
  averagePrecisionMetric,
  efficiencyMetric(0.01),
  efficiencyMetric(0.1),
];

export function findMetric(name = aucMetric.name): Metric {
  const metric = metrics.find((candidate) => candidate.name === name);
  if (metric) return metric;
  const known = metrics.map((candidate) => candidate.name).join(', ');
  throw new InputError(`There is no metric "${name}". The metrics are: ${known}.`);
}

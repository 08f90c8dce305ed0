import { findNamed } from '../contract/settings.ts';
import { aucMetric } from './auc.ts';
import type { Metric } from './metric.ts';
import { averagePrecisionMetric, balancedAccuracyMetric, efficiencyMetric } from './roc.ts';
import { significanceMetric } from './significance.ts';

/** The window lists them in this order. */
export const metrics: Metric[] = [
  aucMetric,
  balancedAccuracyMetric,
  averagePrecisionMetric,
  efficiencyMetric(0.01),
  efficiencyMetric(0.1),
  significanceMetric,
];

export const findMetric = (name = aucMetric.name): Metric => findNamed('metric', metrics, name);

import { deviation, range } from 'd3-array';
import type { Estimate, MetricDescription } from '../contract/performance.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { bootstrapCounts } from '../frames/sampling.ts';
import { type Ranked, rankEvents } from './scored.ts';

export interface Metric extends MetricDescription {
  /** A perfect model has this value. */
  perfect: number;
  /** A model that knows nothing has this value, where that does not depend on the events. */
  chance?: number;
  value(ranked: Ranked): number;
  estimate(ranked: Ranked): Estimate;
  /** Gives the first less the second. Both score the same events, so the error is far below either's own. */
  difference(first: Ranked, second: Ranked): Estimate;
}

const RESAMPLES = 100;

/** The models score the same events, and each resample is shared by them all. */
function bootstrap(models: Ranked[], statistic: (models: Ranked[]) => number): Estimate {
  const { keys, labels, weights: given } = models[0].events;
  const resampled = range(RESAMPLES).flatMap((seed) => {
    const counts = bootstrapCounts(keys, seed);
    const weights = given.map((weight, row) => weight * counts[row]);
    if (!hasBothClasses({ labels, weights })) return [];
    return statistic(models.map(({ events, order }) => rankEvents({ ...events, weights }, order)));
  });
  return { value: statistic(models), error: deviation(resampled) ?? 0 };
}

/** Makes a metric that has no formula for its errors, which then come from the bootstrap. */
export function bootstrapped(metric: Omit<Metric, 'estimate' | 'difference'>): Metric {
  const { value } = metric;
  return {
    ...metric,
    estimate: (ranked) => bootstrap([ranked], ([own]) => value(own)),
    difference: (first, second) => bootstrap([first, second], ([a, b]) => value(a) - value(b)),
  };
}

/** Gives how much better the first model is than the second, whichever way the metric runs. */
export function improvement(metric: Metric, first: Ranked, second: Ranked): Estimate {
  const { value, error } = metric.difference(first, second);
  return { value: metric.direction * value, error };
}

import type { Range } from '../contract/data/views.ts';
import type { Estimate, RegressionPerformance } from '../contract/performance.ts';
import { uncrossed } from '../models/link.ts';
import { binOf, cellSums, centralRange } from './histograms.ts';
import { maeMetric, meanOf, predictionIn, residualsOf, rmseMetric } from './losses.ts';
import type { Scored } from './scored.ts';

const BINS = 40;

type Ranges = Record<'truth' | 'residual', Range>;

/** The residuals' range is centred on 0. */
export function regressionRanges(events: Scored): Ranges {
  const { low, high } = centralRange(residualsOf(events), 0.005);
  const reach = Math.max(-low, high);
  return {
    truth: centralRange(predictionIn(events).truths as Float32Array),
    residual: { low: -reach, high: reach },
  };
}

/** The events must have a positive total weight. */
export function measureRegression(events: Scored, ranges = regressionRanges(events)): RegressionPerformance {
  const { outputs, truths, quantiles = [] } = predictionIn(events);
  const { margins: predictions } = events;
  const [residuals, sorted] = [residualsOf(events), uncrossed(outputs)];
  const mean = (term: (event: number) => number | boolean): Estimate =>
    meanOf(
      predictions.map((_, event) => Number(term(event))),
      events,
    );
  const centre = mean((event) => truths[event]).value;
  const last = quantiles.length - 1;
  const [ofTruth, ofResidual] = [ranges.truth, ranges.residual].map((range) => ({ ...range, bins: BINS }));
  const cellOf = (event: number): number =>
    BINS * binOf(ofTruth, predictions[event]) + binOf(ofTruth, truths[event]);
  return {
    rows: predictions.length,
    rmse: rmseMetric.of(events),
    mae: maeMetric.of(events),
    bias: meanOf(residuals, events),
    above: mean((event) => residuals[event] > 0),
    spread: Math.sqrt(Math.max(mean((event) => (truths[event] - centre) ** 2).value, 0)),
    coverage: quantiles.slice(0, quantiles.length >> 1).map((low, k) => ({
      low,
      high: quantiles[last - k],
      ...mean((event) => truths[event] >= sorted[k][event] && truths[event] <= sorted[last - k][event]),
    })),
    below: quantiles.map((_, k) => mean((event) => truths[event] < sorted[k][event])),
    residuals: {
      ...ranges.residual,
      ...cellSums(events, 1, BINS, (event) => binOf(ofResidual, residuals[event]))[0],
    },
    density: { ...ofTruth, weights: cellSums(events, 1, BINS * BINS, cellOf)[0].weight },
  };
}

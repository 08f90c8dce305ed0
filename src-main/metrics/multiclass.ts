import { cross, range } from 'd3-array';
import type { Sums } from '../contract/histogram.ts';
import type { ClassPerformance, ClassRoc } from '../contract/performance.ts';
import { probabilities } from '../models/link.ts';
import { allRows, filterRows } from '../numerics/rows.ts';
import { gather } from '../kernels/gather.ts';
import { aucMetric } from './auc.ts';
import { contrasted } from './discriminant.ts';
import { cellSums } from './histograms.ts';
import { balancedWeights, logLossMetric, predictionIn } from './losses.ts';
import { BAND_RATES, efficienciesAt } from './roc.ts';
import { rankEvents, type Scored } from './scored.ts';

const BINS = 25;

/** Only the events of the two sides are ranked, so all the pairs together cost no more than K full curves. */
function classRoc(
  events: Scored,
  logits: Float64Array[],
  truths: Uint8Array,
  label: number,
  against: number | null,
): ClassRoc {
  const signal = logits.map((_, own) => Number(own === label));
  const background = logits.map((_, own) => Number(against === null ? own !== label : own === against));
  const rows = filterRows(allRows(truths.length), (row) => signal[truths[row]] + background[truths[row]] > 0);
  const some = {
    ...events,
    weights: gather(events.weights, rows),
    keys: gather(events.keys, rows),
    samples: gather(events.samples, rows),
  };
  const own = logits.map((values) => gather(values, rows));
  const ranked = rankEvents(contrasted(some, own, gather(truths, rows), { signal, background }));
  const efficiencies = efficienciesAt(ranked, BAND_RATES).map((value) => Number(value.toPrecision(5)));
  return { label, against, auc: aucMetric.estimate(ranked), efficiencies };
}

/** Every class must have a positive total weight. The curves are left out unless `withCurves`. */
export function measureClasses(events: Scored, names: string[], withCurves = true): ClassPerformance {
  const { outputs, truths: given } = predictionIn(events);
  const [truths, scores, labels] = [given as Uint8Array, probabilities(outputs), range(names.length)];
  const byTruth = (cells: number, cellAt: (event: number) => number): Sums[] =>
    cellSums({ labels: truths, weights: events.weights }, names.length, cells, cellAt);
  function likeliest(event: number): number {
    let best = 0;
    for (let label = 1; label < scores.length; label++)
      if (scores[label][event] > scores[best][event]) best = label;
    return best;
  }
  const byScore = scores.map((own) =>
    byTruth(BINS, (event) => Math.min(Math.floor(own[event] * BINS), BINS - 1)),
  );
  const balanced = { ...events, weights: balancedWeights(events) };
  const pairs = cross(labels, [null, ...labels]).filter(([label, against]) => label !== against);
  return {
    names,
    logLoss: logLossMetric.of(events),
    confusion: byTruth(names.length, likeliest),
    scores: labels.map((truth) => byScore.map((own) => own[truth])),
    rates: BAND_RATES,
    rocs:
      withCurves && outputs.length > 1
        ? pairs.map((pair) => classRoc(balanced, outputs, truths, ...pair))
        : [],
  };
}

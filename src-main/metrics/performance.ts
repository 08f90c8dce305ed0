import { twoSided } from '../frames/classes.ts';
import { balancedAccuracyAt, cutIndex, reportAt } from '../statistics/cuts.ts';
import type { CutTable, Overtraining, Performance } from '../contract/performance.ts';
import type { Comparison } from '../contract/runs/studies.ts';
import { normalCdf } from '../numerics/tails.ts';
import { marginOf } from '../statistics/scores.ts';
import { signalGroups, sumSamples, wholeClasses } from '../statistics/yields.ts';
import type { Frame } from '../frames/frame.ts';
import { splitByProcess } from '../frames/processes.ts';
import type { Rows } from '../numerics/rows.ts';
import { aucMetric } from './auc.ts';
import { cutTable, type SampleScales, sampleScales } from './cut-table.ts';
import { rankedHistogram } from './histograms.ts';
import { averagePrecisionMetric, efficienciesAt, resampledBand } from './roc.ts';
import { type Ranked, rankEvents, type Scored, scoredEvents } from './scored.ts';
import { kolmogorovSmirnov } from './two-sample.ts';

const BACKGROUND_RATES = [0.001, 0.01, 0.1, 0.3];
export const SCORE_BINS = 40;

export interface Measured {
  performance: Performance;
  ranked: Ranked;
}

export interface MeasureOptions {
  scales: SampleScales;
  marginRange: { low: number; high: number };
  seed: number;
}

function signalBands(cuts: CutTable, seed: number): Pick<Performance, 'signalBands'> {
  const signals = signalGroups(cuts.samples).map(sumSamples);
  if (signals.length < 2) return {};
  const { background } = wholeClasses(cuts);
  return { signalBands: signals.map((signal) => resampledBand({ signal, background }, seed)) };
}

/** Both classes must have a positive total weight. */
export function measure(events: Scored, { scales, marginRange, seed }: MeasureOptions): Measured {
  const ranked = rankEvents(events);
  const auc = aucMetric.estimate(ranked);
  const cuts = cutTable(ranked, scales);
  const half = cutIndex(cuts, 0.5);
  const { accuracy, majorityRate } = reportAt(cuts, half, 'rows');
  const performance: Performance = {
    auc: auc.value,
    aucError: auc.error,
    averagePrecision: averagePrecisionMetric.value(ranked),
    accuracy,
    balancedAccuracy: balancedAccuracyAt(wholeClasses(cuts), half).value,
    majorityRate,
    efficiencies: efficienciesAt(ranked, BACKGROUND_RATES).map((efficiency, index) => ({
      backgroundRate: BACKGROUND_RATES[index],
      efficiency,
    })),
    cuts,
    band: resampledBand(cuts, seed),
    ...signalBands(cuts, seed),
    scores: rankedHistogram(ranked, { low: 0, high: 1, bins: SCORE_BINS }, marginOf),
    margins: rankedHistogram(ranked, { ...marginRange, bins: SCORE_BINS }),
  };
  return { performance, ranked };
}

/** The two score the same events. */
export function compareAucs(first: Scored, second: Scored, metric = aucMetric): Comparison {
  const difference = metric.difference(rankEvents(first), rankEvents(second));
  return {
    difference,
    p: difference.value === 0 ? 1 : 2 * normalCdf(-Math.abs(difference.value / difference.error)),
  };
}

/** Measures a part's `rows`, or all of them. Their yields are scaled up to those of the part and the rest together. */
export function measurePart(
  samples: string[],
  parts: [part: Frame, rest: Frame],
  margins: Float64Array,
  { rows, ...options }: Omit<MeasureOptions, 'scales'> & { rows?: Rows },
): Measured {
  const {
    names,
    frames: [part, rest],
  } = splitByProcess(samples, parts.map(twoSided));
  const events = scoredEvents(part, margins, rows);
  return measure(events, { ...options, scales: sampleScales(names, part, rest, rows && events) });
}

export function overtraining(train: Measured, test: Measured): Overtraining {
  return {
    aucGap: {
      value: train.performance.auc - test.performance.auc,
      error: Math.hypot(train.performance.aucError, test.performance.aucError),
    },
    signal: kolmogorovSmirnov(train.ranked, 1, test.ranked, 1),
    background: kolmogorovSmirnov(train.ranked, 0, test.ranked, 0),
  };
}

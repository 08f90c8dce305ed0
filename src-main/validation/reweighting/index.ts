import { extent } from 'd3-array';
import { designOf } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Estimate } from '../../contract/performance.ts';
import { partOf, type Report } from '../../contract/progress.ts';
import { type Reweighted, tellsApart, type VariableClosure } from '../../contract/runs/reweight.ts';
import { counted, rounded } from '../../contract/wording.ts';
import { classSums, effectiveCounts } from '../../frames/classes.ts';
import type { Frame, FrameColumn } from '../../frames/frame.ts';
import { sampleRows, extract } from '../../frames/sampling.ts';
import { aucEstimate } from '../../metrics/auc.ts';
import { centralRange, classHistogram } from '../../metrics/histograms.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { compareGroups } from '../../metrics/two-sample.ts';
import { allRows } from '../../numerics/rows.ts';
import { factorOf } from '../../statistics/scores.ts';
import { crossValidate } from '../cross-validate.ts';
import { capWarnings, gapWarnings, type Sides } from './coverage.ts';
import { fitReweighter, type FittedReweighter } from './fit.ts';

const BINS = 30;
const MIN_EVENTS = 50;
const MAX_EVENTS_FOR_AUC = 100_000;
const CLASSIFIER = designOf({ learner: 'bdt', settings: { trees: 100, depth: 3, rate: 0.1, patience: 0 } });

type Context = { seed: number; report: Report<never> };

/** The AUC of a fresh BDT, out of its folds, in telling the events labelled 1 from those labelled 0. */
export function twoSampleAuc(pooled: Frame, context: { seed: number; report: Report<unknown> }): Estimate {
  return aucEstimate(scoredEvents(pooled, crossValidate(CLASSIFIER, pooled, { folds: 2 }, context).margins));
}

function requireEvents(pooled: Frame, sides: Sides): void {
  for (const [label, { rows, weight }] of classSums(pooled).entries()) {
    const name = label ? sides.to : sides.from;
    if (rows < MIN_EVENTS)
      throw new InputError(
        `${name} has ${counted(rows, 'selected event')}, and reweighting needs ${MIN_EVENTS}.`,
      );
    if (!(weight > 0))
      throw new InputError(`The weights of ${name} sum to ${rounded(weight)}, and must sum to more than 0.`);
    const absent = pooled.columns.find(({ values }) =>
      values().every((value, row) => pooled.labels[row] !== label || Number.isNaN(value)),
    );
    if (absent)
      throw new InputError(`${name} has no value of ${absent.name}, so it cannot be reweighted in that.`);
  }
}

function closureOf({ name, values: read }: FrameColumn, frames: Frame[]): VariableClosure {
  const values = read();
  const axis = centralRange(values);
  const histograms = frames.map((frame) =>
    classHistogram(frame, { ...axis, bins: BINS }, (row) => values[row]),
  );
  const [before, after] = frames.map((frame, at) => ({
    ...compareGroups(frame, values),
    sums: histograms[at].background,
  }));
  return { name, ...axis, target: histograms[0].signal, before, after };
}

function factorsOf(pooled: Frame, factors: Float64Array, cap: number): Reweighted['factors'] {
  const own = factors.filter((_, row) => pooled.labels[row] === 0);
  const [least = 1, most = 1] = extent(own);
  // Factors that are all near 1 are drawn as a spike, and not spread over the axis.
  const axis = { low: Math.log10(Math.min(Math.max(least, 1e-3), 0.5)), high: Math.log10(Math.max(most, 2)) };
  const { background } = classHistogram(pooled, { ...axis, bins: BINS }, (row) => Math.log10(factors[row]));
  return { least, most, capped: own.filter((factor) => factor === cap).length, ...axis, sums: background };
}

/** Learns factors that take the events labelled 0 to those labelled 1, and measures them out of their folds. */
export function reweight(
  pooled: Frame,
  cap: number,
  sides: Sides,
  { seed, report }: Context,
): { fitted: FittedReweighter; result: Reweighted } {
  requireEvents(pooled, sides);
  const fitted = fitReweighter(pooled, cap, { seed, report: partOf(report, 0, 0.8) });
  const factors = fitted.margins.map((margin) => factorOf(margin, cap));
  const weights = pooled.weights.map((weight, row) => (pooled.labels[row] ? weight : weight * factors[row]));
  const frames = [pooled, { ...pooled, weights }];

  const rows = sampleRows(pooled, allRows(pooled.rowCount), MAX_EVENTS_FOR_AUC, seed);
  const [before, after] = frames.map((frame, at) =>
    twoSampleAuc(extract(frame, rows), {
      seed,
      report: partOf(report, 0.8 + at / 10, 0.9 + at / 10, 'Telling the samples apart'),
    }),
  );
  const [had, has] = frames.map((frame) => effectiveCounts(frame)[0]);
  const [source, target] = classSums(pooled);
  const warnings = [...gapWarnings(pooled, sides), ...capWarnings(pooled, fitted.margins, cap, sides)];
  if (tellsApart(after))
    warnings.push(
      `A fresh BDT still tells ${sides.from} from ${sides.to}, with an AUC of ${after.value.toFixed(3)}.`,
    );
  const result: Reweighted = {
    variables: pooled.columns
      .map((column) => closureOf(column, frames))
      .sort((a, b) => b.before.distance - a.before.distance),
    auc: { before, after },
    effectiveEvents: { before: had, after: has },
    rows: { from: source.rows, to: target.rows },
    factors: factorsOf(pooled, factors, cap),
    byEventId: fitted.byEventId,
    warnings,
  };
  return { fitted, result };
}

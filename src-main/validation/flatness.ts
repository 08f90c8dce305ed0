// How the efficiency of cuts on a score varies with one or two variables, and what it costs to make it flat.
import { greatest, range, sum } from 'd3-array';
import type { Design } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import { CLASS_OF_LABEL, type ClassName, flatClasses } from '../contract/flat.ts';
import type { Sums } from '../contract/histogram.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import { stageOf } from '../contract/progress.ts';
import {
  type ClassFlatness,
  type EfficiencySpread,
  type Flatness,
  type FlatnessCost,
  type ScoreFlatness,
  SPREAD_EFFICIENCY,
} from '../contract/runs/flatness.ts';
import { equalCountEdges, slicesOf } from '../frames/cells.ts';
import { classWeights } from '../frames/classes.ts';
import { columnValues, type Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { argsort } from '../kernels/sort.ts';
import { correctionOf, fitUncorrected, withoutCorrection } from '../learners/designs/flat.ts';
import { fitDesign } from '../learners/fit.ts';
import type { FitContext } from '../learners/learner.ts';
import { evaluator } from '../learners/trials.ts';
import { aucMetric } from '../metrics/auc.ts';
import { type Binning, centralRange, classHistogram } from '../metrics/histograms.ts';
import { rankEvents, scoredEvents } from '../metrics/scored.ts';
import { margins } from '../models/score.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { foldTrials, type TrialContext } from './cross-validate.ts';
import { type Judged, ratios } from './studies.ts';

const BINS = 16;
/** By the number of variables, the slices along each. */
const SLICES = [10, 5];
const MIN_EVENTS = 50;
const EFFICIENCIES = { background: [0.5, 0.1, 0.02], signal: [0.9, 0.5, 0.1] };

/** Slices the first variable, and each slice in the next, so that the cells are equally full whatever the outline. */
function equalCells(
  [values, ...others]: Float32Array[],
  rows: Rows,
  count: number,
): { rows: Rows; ranges: [number, number][] }[] {
  if (!values) return [{ rows, ranges: [] }];
  const own = gather(values, rows);
  const inner = equalCountEdges(own, count);
  const { low, high } = centralRange(own);
  const [edges, slices] = [[low, ...inner, high], slicesOf(own, inner)];
  return range(count).flatMap((slice) => {
    const within = filterRows(rows, (_, at) => slices[at] === slice);
    return (within.length > 0 ? equalCells(others, within, count) : []).map((cell) => ({
      rows: cell.rows,
      ranges: [[edges[slice], edges[slice + 1]], ...cell.ranges] as [number, number][],
    }));
  });
}

type Gauge = Omit<ClassFlatness, 'after' | 'before'> & { measure(scores: Float64Array): ScoreFlatness };

/** Lays out one class's events once, to measure any margins of the frame's rows. It is null with too few events. */
function flatnessGauge(frame: Frame, variables: string[], name: ClassName): Gauge | null {
  const label = CLASS_OF_LABEL.indexOf(name);
  const all = variables.map((variable) => columnValues(frame, variable));
  const rows = filterRows(
    allRows(frame.rowCount),
    (row) =>
      frame.labels[row] === label && frame.weights[row] !== 0 && all.every((own) => !Number.isNaN(own[row])),
  );
  const total = classWeights(frame, rows)[label];
  if (rows.length < MIN_EVENTS || !(total > 0)) return null;
  const events = { labels: gather(frame.labels, rows), weights: gather(frame.weights, rows) };
  const values = all.map((own) => gather(own, rows));
  const cells = equalCells(values, allRows(rows.length), SLICES[variables.length - 1]);
  const cellOf = new Float32Array(rows.length);
  cells.forEach((cell, index) => cell.rows.forEach((event) => (cellOf[event] = index)));

  const histogram = (own: Float32Array, binning: Binning, passes?: (event: number) => boolean): Sums =>
    classHistogram(events, binning, (event) => (!passes || passes(event) ? own[event] : NaN))[name];
  const binnings = values.map((own) => ({ ...centralRange(own), bins: BINS }));
  const byCell = { low: 0, high: cells.length, bins: cells.length };
  const inCells = histogram(cellOf, byCell);

  function measure(scores: Float64Array): ScoreFlatness {
    const own = gather(scores, rows);
    const order = argsort(own).reverse();
    const keeping = (efficiency: number): ((event: number) => boolean) => {
      let passed = 0;
      const last = order.find((event) => (passed += events.weights[event]) >= efficiency * total) as number;
      return (event) => own[event] >= own[last];
    };
    const passing = histogram(cellOf, byCell, keeping(SPREAD_EFFICIENCY));
    const map = ratios(passing, inCells).map((share) => share ?? { value: 0, error: 1 });
    const overall = sum(passing.weight) / total;
    const rootMean = (square: (cell: number) => number): number =>
      Math.sqrt(sum(inCells.weight, (weight, cell) => (weight > 0 ? weight * square(cell) : 0)) / total);
    const variance = (cell: number): number =>
      (Math.abs(overall * (1 - overall)) * inCells.weightSquared[cell]) / inCells.weight[cell] ** 2;
    return {
      rms: rootMean((cell) => (map[cell].value - overall) ** 2),
      floor: rootMean((cell) => variance(cell) * (1 - 1 / cells.length)),
      map,
      passed: EFFICIENCIES[name]
        .map(keeping)
        .map((passes) => values.map((column, at) => histogram(column, binnings[at], passes))),
    };
  }
  return {
    name,
    efficiencies: EFFICIENCIES[name],
    histograms: binnings.map(({ low, high }, at) => ({
      low,
      high,
      all: histogram(values[at], binnings[at]),
    })),
    cells: cells.map(({ ranges }) => ranges),
    measure,
  };
}

export function flatnessOf(
  { design, classifier }: { design: Design; classifier: Classifier },
  { frame, margins: after }: Judged,
  variables: string[],
  classes: ClassName[],
): Flatness {
  const plain = withoutCorrection(design, classifier);
  const before = plain ? margins(plain, frame) : undefined;
  const aucOf = (scores: Float64Array): number => aucMetric.value(rankEvents(scoredEvents(frame, scores)));
  return {
    variables,
    classes: classes
      .flatMap((name) => flatnessGauge(frame, variables, name) ?? [])
      .map(({ measure, ...layout }) => ({
        ...layout,
        after: measure(after),
        before: before && measure(before),
      })),
    auc: { after: aucOf(after), before: before && aucOf(before) },
  };
}

const STRENGTHS = [0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100];
const FOLDS = 3;

/** In each fold the model is fitted once, and then corrected at every strength. */
export function flatnessCost(design: Design<'flat'>, frame: Frame, context: TrialContext): FlatnessCost[] {
  const gauges = flatClasses(design).flatMap((name) => flatnessGauge(frame, design.variables, name) ?? []);
  if (gauges.length === 0)
    throw new InputError(`Too few events have a value of ${design.variables.join(' and ')}.`);
  const { foldOf } = evaluator(fitDesign, frame);
  const scores = STRENGTHS.map(() => new Float64Array(frame.rowCount));
  foldTrials(design, FOLDS, context.seed).forEach(({ fold, seed }, index) => {
    const { train, heldOut } = foldOf(fold);
    const report = stageOf(context.report, index, FOLDS, `Fold ${index + 1} of ${FOLDS}`);
    const step = (done: number): FitContext => ({
      seed,
      report: stageOf(report, done, STRENGTHS.length + 1),
    });
    const plain = fitUncorrected(design.children[0], frame, train, { ...step(0), fit: fitDesign });
    const before = margins(plain.classifier, frame, heldOut);
    STRENGTHS.forEach((strength, at) => {
      const moves = margins(
        correctionOf({ ...design, strength }, frame, plain, step(at + 1)),
        frame,
        heldOut,
      );
      heldOut.forEach((row, event) => (scores[at][row] = before[event] + moves[event]));
    });
  });
  return STRENGTHS.map((strength, at) => {
    const spreads = gauges.map(({ measure }) => measure(scores[at]));
    const { rms, floor } = greatest(spreads, (own) => own.rms) as EfficiencySpread;
    return { strength, rms, floor, auc: aucMetric.estimate(rankEvents(scoredEvents(frame, scores[at]))) };
  });
}

// These studies show how a model's score, and its efficiency, depend on a column.
import { bisectCenter, range, sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import type { ModelTarget } from '../contract/target.ts';
import { marginOf, scoreOf } from '../statistics/scores.ts';
import type { Dependence, EfficiencyCurve } from '../contract/runs/studies.ts';
import { columnValues, type Frame, memoryColumn, memoryFrame } from '../frames/frame.ts';
import { balancedSet } from '../learners/balance.ts';
import { centralRange, classHistogram } from '../metrics/histograms.ts';
import { categoryValues } from '../frames/levels.ts';
import { gather } from '../kernels/gather.ts';
import { marginsFrom, outputs } from '../models/score.ts';
import { allRows } from '../numerics/rows.ts';
import { sampleByWeight, thinRows } from '../frames/sampling.ts';
import { weightedShare } from '../statistics/cuts.ts';
import type { Sums } from '../contract/histogram.ts';
import type { Estimate } from '../contract/performance.ts';

/** A model is judged on the test events, where there are any, and these are its margins for them. */
export interface Judged {
  frame: Frame;
  margins: Float64Array;
}

const DRAWN_EVENTS = 1500;
/** By the number of axes, these are the steps along each, and the events averaged over at each point. */
const EFFORT = [
  { steps: 60, events: 300 },
  { steps: 40, events: 32 },
];

/** Gives Friedman's partial dependence (2001). With no other features it is the model's score itself. */
export function dependence(
  classifier: Classifier,
  frame: Frame,
  features: string[],
  category?: string,
  target?: ModelTarget,
): Dependence {
  const stranger = features.find((name) => !frame.columns.some((column) => column.name === name));
  if (stranger !== undefined) throw new InputError(`The model does not use ${stranger}.`);
  if (new Set(features).size < features.length) throw new InputError('Choose two different features.');
  const effort = EFFORT[features.length - 1];
  const alone = frame.columns.length === features.length;
  const steps = alone ? 3 * effort.steps : effort.steps;
  const { rows, weights } = balancedSet(frame, allRows(frame.rowCount));
  const events = sampleByWeight(rows, weights, alone ? 1 : effort.events, 0.5);
  const values = features.map((name) => columnValues(frame, name));
  const axes = features.map((feature, axis) => {
    const { low, high } = centralRange(values[axis], 0.005);
    return { feature, values: range(steps).map((step) => low + ((high - low) * step) / (steps - 1)) };
  });

  // A model has no answer between its categories, so there it is asked about the nearest.
  const asked = axes.map(({ feature, values: grid }, axis) => {
    if (feature !== category) return grid;
    const levels = categoryValues(feature, values[axis], rows);
    return grid.map((value) => levels[bisectCenter(levels, value)]);
  });

  const points = steps ** features.length;
  const columns = frame.columns.map((column) => {
    const axis = features.indexOf(column.name);
    const own = axis < 0 ? gather(column.values(), events) : null;
    const grid = new Float32Array(points * events.length);
    for (let point = 0, start = 0; point < points; point++, start += events.length) {
      if (own) grid.set(own, start);
      else grid.fill(asked[axis][Math.floor(point / steps ** axis) % steps], start, start + events.length);
    }
    return memoryColumn(column.name, grid);
  });
  const found = marginsFrom(classifier, outputs(classifier, memoryFrame(columns)), target);
  const scores = target?.kind === 'values' ? found : found.map(scoreOf);

  return {
    axes,
    scores: range(points).map(
      (point) => sum(scores.subarray(point * events.length, (point + 1) * events.length)) / events.length,
    ),
    events: [...thinRows(allRows(frame.rowCount), DRAWN_EVENTS)]
      .map((row) => ({ signal: frame.labels[row] === 1, values: values.map((column) => column[row]) }))
      .filter((event) => event.values.every(Number.isFinite)),
  };
}

export function ratios(passed: Sums, all: Sums): (Estimate | null)[] {
  return all.weight.map((total, bin) =>
    total > 0
      ? weightedShare(passed.weight[bin], passed.weightSquared[bin], total, all.weightSquared[bin])
      : null,
  );
}

export function efficiencyCurve(
  { frame, margins }: Judged,
  column: string,
  cut: number,
  bins: number,
): EfficiencyCurve {
  const values = columnValues(frame, column);
  const range = centralRange(values);
  const threshold = marginOf(cut);
  const all = classHistogram(frame, { ...range, bins }, (row) => values[row]);
  const passed = classHistogram(frame, { ...range, bins }, (row) =>
    margins[row] >= threshold ? values[row] : NaN,
  );
  return {
    ...range,
    signal: ratios(passed.signal, all.signal),
    background: ratios(passed.background, all.background),
  };
}

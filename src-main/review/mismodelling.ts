import { marginOf, scoreOf } from '../statistics/scores.ts';
import { partOf, type Report } from '../contract/progress.ts';
import type { DataAgainstSimulation, Mismodelling } from '../contract/runs/studies.ts';
import { type Frame, memoryColumn, memoryFrame } from '../frames/frame.ts';
import { type Binning, centralRange, classHistogram } from '../metrics/histograms.ts';
import { gather } from '../kernels/gather.ts';
import { classWeights } from '../frames/classes.ts';
import { compareGroups } from '../metrics/two-sample.ts';
import { allRows, filterRows, joined, type Rows } from '../numerics/rows.ts';
import { thinRows } from '../frames/sampling.ts';
import { twoSampleAuc } from '../validation/reweighting/index.ts';
import type { Judged } from '../validation/studies.ts';

const MAX_EVENTS = 50_000;
const MIN_EVENTS = 30;
const BINS = 20;
/** The chance of flagging any feature of a perfect simulation, and the smallest disagreement worth a flag. */
const FLAGGED = { p: 0.01, distance: 0.03 };

interface Region extends Judged {
  rows: Rows;
}

function meanScore({ frame, margins, rows }: Region, label?: number): number {
  let [total, scores] = [0, 0];
  for (const row of rows) {
    if (label !== undefined && frame.labels[row] !== label) continue;
    total += frame.weights[row];
    scores += frame.weights[row] * scoreOf(margins[row]);
  }
  return scores / total;
}

/**
 * The data may hold no signal, as in a search, or plenty, as in tagging. So the simulation's classes are mixed
 * in the shares that give the data's mean score.
 */
function simulationWeights(simulation: Region, data: Region): Float64Array {
  const { frame, rows } = simulation;
  const totals = classWeights(frame, rows);
  const [background, signal] = [meanScore(simulation, 0), meanScore(simulation, 1)];
  const share =
    totals[1] > 0 && signal > background
      ? Math.min(Math.max((meanScore(data) - background) / (signal - background), 0), 1)
      : 0;
  const dataTotal = classWeights(data.frame, data.rows)[0];
  const scales = [(1 - share) / totals[0], share > 0 ? share / totals[1] : 0];
  return Float64Array.from(rows, (row) => dataTotal * scales[frame.labels[row]] * frame.weights[row]);
}

/** The data, labelled 1, after the simulation, labelled 0. */
function pool(simulation: Region, data: Region): Frame {
  const columns = simulation.frame.columns.map((column, index) =>
    memoryColumn(
      column.name,
      joined(Float32Array, [
        gather(column.values(), simulation.rows),
        gather(data.frame.columns[index].values(), data.rows),
      ]),
    ),
  );
  return memoryFrame(columns, {
    labels: new Uint8Array(simulation.rows.length + data.rows.length).fill(1, simulation.rows.length),
    weights: joined(Float64Array, [
      simulationWeights(simulation, data),
      gather(data.frame.weights, data.rows),
    ]),
    keys: joined(Uint32Array, [
      gather(simulation.frame.keys, simulation.rows),
      gather(data.frame.keys, data.rows),
    ]),
  });
}

function shapes(pooled: Frame, binning: Binning, valueAt: (row: number) => number): DataAgainstSimulation {
  const { low, high, signal, background } = classHistogram(pooled, binning, valueAt);
  return { low, high, data: signal, simulation: background };
}

/** Compares data with simulation below the score `blindFrom`, so that no result depends on signal-like data. */
export function mismodelling(
  events: Record<'simulation' | 'data', Judged>,
  blindFrom: number | null,
  context: { seed: number; report: Report<never> },
): Mismodelling | null {
  const limit = marginOf(blindFrom ?? 1);
  const [simulation, data] = [events.simulation, events.data].map(({ frame, margins }) => ({
    frame,
    margins,
    rows: thinRows(
      filterRows(allRows(frame.rowCount), (row) => margins[row] < limit),
      MAX_EVENTS,
    ),
  }));
  const isUsable = ({ frame, rows }: Region): boolean =>
    rows.length >= MIN_EVENTS && classWeights(frame, rows)[0] > 0;
  if (!isUsable(simulation) || !isUsable(data)) return null;

  const pooled = pool(simulation, data);
  const scores = [simulation, data].flatMap(({ margins, rows }) => [...gather(margins, rows)].map(scoreOf));
  const features = pooled.columns.map(({ name, values: read }) => {
    const values = read();
    const test = compareGroups(pooled, values);
    const mismodelled = test.p < FLAGGED.p / pooled.columns.length && test.distance > FLAGGED.distance;
    return {
      name,
      ...test,
      mismodelled,
      shapes: shapes(pooled, { ...centralRange(values), bins: BINS }, (row) => values[row]),
    };
  });

  const report = partOf(context.report, 0, 1, 'Telling data from simulation');
  return {
    blindFrom,
    scores: shapes(pooled, { low: 0, high: 1, bins: BINS }, (row) => scores[row]),
    features: features.sort((a, b) => b.distance - a.distance),
    classifierAuc: twoSampleAuc(pooled, { seed: context.seed, report }),
  };
}

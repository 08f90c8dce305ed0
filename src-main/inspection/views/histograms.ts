import { bisectLeft, cross, group, groups, max, sum } from 'd3-array';
import type { ColumnHistogram, Range, SampleHistograms } from '../../contract/data/views.ts';
import type { ClassHistogram, Sums } from '../../contract/histogram.ts';
import type { Axis } from '../../kernels/events.ts';
import { filterRows, joined, type Rows } from '../../numerics/rows.ts';
import type { Events } from '../../selection/events.ts';
import type { Span } from '../../selection/identity.ts';
import { processesOf, processTallies } from '../../selection/processes.ts';
import { type Selection, selectionOf } from '../../selection/selection.ts';
import { axisFor } from '../../frames/axis.ts';
import { shownClasses } from '../../selection/target.ts';
import { fill, fillKinds } from './binning.ts';
import { seriesOf } from './overview.ts';

/** As in `TTree::Draw`, a list is drawn with all its elements, lists pair up by element, and a cut on them picks elements. */
export function eventsForDrawing(events: Events, ...columns: string[]): Events {
  const objects = columns.find((name) => events.column(name).list);
  return objects === undefined ? events : events.edited({ objects });
}

/** ⟨S²⟩ = ½ Σ (s − b)² / (s + b) over normalised bins. One that negative weights take below zero counts as empty. */
function separationOf(signal: number[], background: number[]): number | null {
  const [s, b] = [signal, background].map((weights) => {
    const total = sum(weights, (weight) => Math.max(0, weight));
    return total > 0 ? weights.map((weight) => Math.max(0, weight) / total) : null;
  });
  return (
    s && b && sum(s, (share, bin) => (share + b[bin] > 0 ? (share - b[bin]) ** 2 / (share + b[bin]) / 2 : 0))
  );
}

/** That of the two classes which differ most. */
const bestSeparation = (classes: Sums[]): number | null =>
  max(cross(classes, classes), ([a, b]) => separationOf(a.weight, b.weight) ?? undefined) ?? null;

async function classFiller(
  events: Events,
  selection: Selection,
): Promise<(values: Float32Array, rows: Rows, axis: Axis) => Promise<ClassHistogram['classes']>> {
  const shown = await shownClasses(events, selection);
  return async (values, rows, axis) => {
    if (!shown) return undefined;
    const at = await fillKinds(values, rows, { ...selection, ...shown }, axis);
    return shown.names.map((name, label) => ({ name, ...at(label).sums }));
  };
}

async function histogramsOf(events: Events, columns: string[], bins: number): Promise<ColumnHistogram[]> {
  const selection = await selectionOf(events);
  const rows = await selection.rows('shown');
  const byClass = await classFiller(events, selection);
  return events.mapFeatures(columns, async (values, index) => {
    const axis = axisFor(values, rows, bins);
    const { signal, background, unlabelled } = await fill(values, rows, selection, axis);
    const classes = await byClass(values, rows, axis);
    return {
      classes,
      column: columns[index],
      low: axis.low,
      high: axis.high,
      signal: signal.sums,
      background: background.sums,
      unlabelled: unlabelled.sums,
      missing: { signal: signal.missing, background: background.missing, unlabelled: unlabelled.missing },
      separation: classes
        ? bestSeparation(classes)
        : separationOf(signal.sums.weight, background.sums.weight),
    };
  });
}

export async function histograms(
  events: Events,
  columns: string[],
  bins: number,
): Promise<(ColumnHistogram | null)[]> {
  const numbers = columns.filter((name) => events.column(name).type !== 'text');
  // One pass over the files serves them all, although each list has rows of its own.
  if (numbers.some((name) => events.column(name).list))
    await events.queries((sql) => numbers.map((name) => sql.column(name).sql));
  const drawn = new Map<string, ColumnHistogram>();
  for (const names of group(numbers, (name) => (events.column(name).list ? name : null)).values()) {
    for (const histogram of await histogramsOf(eventsForDrawing(events, names[0]), names, bins))
      drawn.set(histogram.column, histogram);
  }
  return columns.map((name) => drawn.get(name) ?? null);
}

export function rowsWithin(rows: Rows, spans: Span[]): Rows {
  const runs = spans.map(({ start, end }) => rows.subarray(bisectLeft(rows, start), bisectLeft(rows, end)));
  return runs.length === 1 ? runs[0] : joined(Uint32Array, runs);
}

export async function sampleHistograms(
  all: Events,
  column: string,
  bins: number,
  range?: Range,
): Promise<SampleHistograms> {
  const events = eventsForDrawing(all, column);
  const selection = await selectionOf(events);
  const rows = await selection.rows('all');
  const values = await events.feature(column);
  const axis = range ? { ...range, bins } : axisFor(values, rows, bins);
  const processes = await processesOf(events);
  const ofRow = processes.array && (await events.array(processes.array));
  const spans = group(selection.spans, ({ source }) => processes.ofSample[source.sample]);
  const pieces = seriesOf(events, processes, await processTallies(events, selection, processes));
  const series: SampleHistograms['series'] = [];
  for (const [process, same] of groups(pieces, (piece) => piece.process)) {
    const own = ofRow
      ? filterRows(rows, (row) => ofRow[row] === process)
      : rowsWithin(rows, spans.get(process) ?? []);
    const filled = await fill(values, own, selection, axis);
    for (const group of new Set(same.map((piece) => piece.group)))
      series.push({ sample: processes.names[process], group, sums: filled[group].sums });
  }
  const byClass = await classFiller(events, selection);
  return { low: axis.low, high: axis.high, series, classes: await byClass(values, rows, axis) };
}

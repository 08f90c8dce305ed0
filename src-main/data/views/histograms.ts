import { bisectLeft, group, sum } from 'd3-array';
import type { ColumnHistogram, Range, SampleHistograms } from '../../contract/data/views.ts';
import type { Rows } from '../../numerics/rows.ts';
import { mapColumns } from '../events/arrays.ts';
import type { Events } from '../events/events.ts';
import type { Span } from '../events/identity.ts';
import { selectionOf } from '../events/selection.ts';
import { inSlices } from '../events/slices.ts';
import { axisFor, fill } from './binning.ts';
import { seriesOf } from './overview.ts';

/** A list is drawn with all its elements, and a cut on lists then picks elements, as in `TTree::Draw`. */
export function eventsForDrawing(events: Events, column: string): Events {
  return events.column(column).list ? events.edited({ objects: column }) : events;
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

async function histogramsOf(events: Events, columns: string[], bins: number): Promise<ColumnHistogram[]> {
  const selection = await selectionOf(events);
  const [shown, rows] = [await selection.rows('shown'), await selection.shownByGroup()];
  return mapColumns(events, columns, async (values, column) => {
    const axis = axisFor(values, shown, bins);
    const signal = await fill(values, rows.signal, selection.weights, axis);
    const background = await fill(values, rows.background, selection.weights, axis);
    const unlabelled = await fill(values, rows.unlabelled, selection.weights, axis);
    return {
      column,
      low: axis.low,
      high: axis.high,
      signal: signal.sums,
      background: background.sums,
      unlabelled: unlabelled.sums,
      missing: { signal: signal.missing, background: background.missing, unlabelled: unlabelled.missing },
      separation: separationOf(signal.sums.weight, background.sums.weight),
    };
  });
}

export async function histograms(
  events: Events,
  columns: string[],
  bins: number,
): Promise<(ColumnHistogram | null)[]> {
  const numbers = columns.filter((name) => events.column(name).type !== 'text');
  // One pass over the files for them all, although each list has rows of its own.
  if (numbers.some((name) => events.column(name).list))
    await events.queries((sql) => numbers.map((name) => sql.column(name).sql));
  const drawn = new Map<string, ColumnHistogram>();
  for (const names of group(numbers, (name) => (events.column(name).list ? name : null)).values()) {
    for (const histogram of await histogramsOf(eventsForDrawing(events, names[0]), names, bins))
      drawn.set(histogram.column, histogram);
  }
  return columns.map((name) => drawn.get(name) ?? null);
}

async function rowsWhere(rows: Rows, spans: Span[], keep: (row: number) => boolean): Promise<Rows> {
  const ranges = spans.map(({ start, end }) => [bisectLeft(rows, start), bisectLeft(rows, end)]);
  const kept = new Uint32Array(sum(ranges, ([from, to]) => to - from));
  let count = 0;
  for (const [start, end] of ranges) {
    await inSlices(start, end, (from, to) => {
      for (let at = from; at < to; at++) if (keep(rows[at])) kept[count++] = rows[at];
    });
  }
  return kept.subarray(0, count);
}

export async function sampleHistograms(
  all: Events,
  column: string,
  bins: number,
  range?: Range,
): Promise<SampleHistograms> {
  const events = eventsForDrawing(all, column);
  const selection = await selectionOf(events);
  const { spans, groups, weights } = selection;
  const rows = await selection.rows('all');
  const [drawn] = await mapColumns(events, [column], async (values) => {
    const axis = range ? { ...range, bins } : axisFor(values, rows, bins);
    const series = [];
    for (const { sample, group, title } of seriesOf(events)) {
      const own = await rowsWhere(
        rows,
        spans.filter(({ source }) => source.sample === sample),
        (row) => groups[row] === group,
      );
      series.push({ ...title, sums: (await fill(values, own, weights, axis)).sums });
    }
    return { low: axis.low, high: axis.high, series };
  });
  return drawn;
}

// Where the target has events and the source has none, or too few, no factor can make the two agree.
import { least, sum } from 'd3-array';
import { counted, rounded } from '../../contract/wording.ts';
import { classCounts, classWeights } from '../../frames/classes.ts';
import type { Frame, FrameColumn } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { rankEvents } from '../../metrics/scored.ts';
import { withVariable } from '../../metrics/two-sample.ts';
import { allRows, filterRows, type Rows } from '../../numerics/rows.ts';

/** The names of the two sides, for messages. */
export type Sides = Record<'from' | 'to', string>;

/** A smaller share of the target is not worth a warning. */
const MIN_SHARE = 0.001;
/** A gap must hold this many of the target's events, and this many for each that an event of the source stands for. */
const MIN_GAP = { rows: 10, perSourceRow: 30 };
const MAX_EVENTS_FOR_PLACE = 20_000;

const percent = (share: number): string => `${rounded(100 * share, 2)}%`;

function placeText(name: string, low: number, high: number): string {
  if (high === -Infinity) return `${name} is missing`;
  if (low === -Infinity) return `${name} is missing or up to ${rounded(high)}`;
  return low === high ? `${name} is ${rounded(low)}` : `${name} is from ${rounded(low)} to ${rounded(high)}`;
}

/** The heaviest run of the target's events along a variable with none of the source's among them. */
function largestGap(
  frame: Frame,
  { values }: FrameColumn,
): Record<'low' | 'high' | 'rows' | 'weight', number> {
  const { order, margins } = rankEvents(withVariable(frame, values()));
  const none = { low: 0, high: 0, rows: 0, weight: 0 };
  let [best, run] = [none, none];
  for (let start = 0, end = 0; start < order.length; start = end) {
    let [weight, isCovered] = [0, false];
    for (; end < order.length && margins[end] === margins[start]; end++) {
      weight += frame.weights[order[end]];
      isCovered ||= frame.labels[order[end]] === 0;
    }
    const high = run === none ? margins[start] : run.high;
    run = isCovered
      ? none
      : { low: margins[start], high, rows: run.rows + end - start, weight: run.weight + weight };
    if (run.weight > best.weight) best = run;
  }
  return best;
}

export function gapWarnings(frame: Frame, { from, to }: Sides): string[] {
  const [[, total], [sources, targets]] = [classWeights(frame), classCounts(frame)];
  const fewest = MIN_GAP.rows + (MIN_GAP.perSourceRow * targets) / sources;
  return frame.columns.flatMap((column) => {
    const { low, high, rows, weight } = largestGap(frame, column);
    if (rows < fewest || weight < MIN_SHARE * total) return [];
    return (
      `Where ${placeText(column.name, low, high)}, ${to} has ${counted(rows, 'event')} (${percent(weight / total)}) and ${from} has none. ` +
      'No factor can fill that. Cut the region away, or simulate it.'
    );
  });
}

/** Describes the `crowded` rows by the range of one variable, or two, that holds most of them and least of the source. */
function placeOf(frame: Frame, crowded: Rows): string {
  let source = thinRows(
    filterRows(allRows(frame.rowCount), (row) => frame.labels[row] === 0),
    MAX_EVENTS_FOR_PLACE,
  );
  const ranges = frame.columns.map(({ name, values: read }) => {
    const values = read().map((value) => (Number.isNaN(value) ? -Infinity : value));
    const sorted = gather(values, crowded).sort();
    const [low, high] = [0.05, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]);
    return {
      text: placeText(name, low, high),
      holds: (row: number) => values[row] >= low && values[row] <= high,
    };
  });
  const texts: string[] = [];
  while (texts.length < 2) {
    const options = ranges.map(({ text, holds }) => ({ text, rows: filterRows(source, holds) }));
    const best = least(options, ({ rows }) => rows.length);
    if (!best || (texts.length > 0 && best.rows.length >= source.length / 2)) break;
    texts.push(best.text);
    source = best.rows;
  }
  return texts.join(' and ');
}

/** `margins` are the logarithms of the factors before the cap. */
export function capWarnings(frame: Frame, margins: Float64Array, cap: number, { from, to }: Sides): string[] {
  const over = filterRows(allRows(frame.rowCount), (row) => margins[row] > Math.log(cap));
  const targets = filterRows(over, (row) => frame.labels[row] === 1);
  const share = sum(targets, (row) => frame.weights[row]) / classWeights(frame)[1];
  if (share < MIN_SHARE) return [];
  const sources = over.length - targets.length;
  return [
    `For ${percent(share)} of ${to}, ${from} has ${sources > 0 ? `only ${counted(sources, 'event')}` : 'no events'}, mostly where ${placeOf(frame, over)}. ` +
      `The factor is capped at ${cap} there, so the two will still differ. Cut the region away, simulate more of it, or raise the cap.`,
  ];
}

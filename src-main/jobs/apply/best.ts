// The best candidate of each event is the one with the highest score, and of equals the first.
import { InputError } from '../../contract/errors.ts';
import { listed } from '../../contract/wording.ts';
import { NO_EVENT_ID } from '../../frames/frame.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';

/** 1 for the best row of each run of rows, where `starts` ends with the end of the last. `order` lists the rows. */
export function bestOfRuns(
  margins: Float64Array,
  starts: ArrayLike<number>,
  order?: Uint32Array,
): Int32Array {
  const marks = new Int32Array(margins.length);
  for (let run = 0; run + 1 < starts.length; run++) {
    let [best, highest] = [-1, -Infinity];
    for (let at = starts[run]; at < starts[run + 1]; at++) {
      const row = order ? order[at] : at;
      // A row that fails the preselection is NaN, and so never higher.
      if (margins[row] > highest) [best, highest] = [row, margins[row]];
    }
    if (best >= 0) marks[best] = 1;
  }
  return marks;
}

/** Gathers the rows that agree in every ID, wherever they lie, and gives a function that marks each event's best. */
export function bestByIds(names: string[], ids: BigInt64Array[]): (margins: Float64Array) => Int32Array {
  const halves = ids.map(({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, 2 * length));
  function compare(a: number, b: number): number {
    for (const words of halves) {
      const difference = words[2 * a + 1] - words[2 * b + 1] || words[2 * a] - words[2 * b];
      if (difference !== 0) return difference;
    }
    return 0;
  }
  const rows = allRows(ids[0].length);
  const unknown = filterRows(rows, (row) => ids.some((column) => column[row] === NO_EVENT_ID));
  const order = rows.sort((a, b) => compare(a, b) || a - b);
  const starts = filterRows(
    allRows(order.length + 1),
    (at) => at === 0 || at === order.length || compare(order[at - 1], order[at]) !== 0,
  );
  return (margins) => {
    if (unknown.every((row) => Number.isNaN(margins[row]))) return bestOfRuns(margins, starts, order);
    throw new InputError(
      `Some rows cannot be given to an event by ${listed(names)}: the ID is missing, is no whole number, or is a ` +
        'float too large to have kept its last digits. Name other columns with --event.',
    );
  };
}

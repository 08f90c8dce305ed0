// Copies are rows that repeat others. A model that trains on one copy knows the rest by heart.
import { rollup, sum } from 'd3-array';
import type { Edit } from '../../contract/data/edits.ts';
import { withoutProposed } from '../../contract/runs/features/construction.ts';
import type { Rows } from '../../numerics/rows.ts';
import { thinRows } from '../../frames/sampling.ts';
import { Status } from '../../kernels/events.ts';
import type { Events } from '../../selection/events.ts';
import { copiesOf, copyColumns } from '../../selection/population.ts';
import { profilesOf } from '../profile.ts';
import { isNumber } from '../../store/schema.ts';
import { eachRow, selectionOf } from '../../selection/selection.ts';

const ROWS_FOR_CHANCE = 2000;
/** These are enough to make chance negligible, so that a wide table is not read whole. */
const COLUMNS_FOR_CHANCE = 64;
const MIN_TIMES_CHANCE = 100;

export interface Copies {
  /** The copies agree in these columns. */
  columns: string[];
  /** This many of the selected rows repeat an earlier one. */
  repeats: number;
  /** This many test rows have a copy that trains. */
  shared: number;
  /** The split or a fold may part some. */
  parted: boolean;
}

/** Tells how many pairs of rows would agree by chance, were the columns independent. */
async function pairsByChance(events: Events, columns: string[], rows: Rows): Promise<number> {
  const some = thinRows(rows, ROWS_FOR_CHANCE);
  const chances = await events.mapFeatures(columns.slice(0, COLUMNS_FOR_CHANCE), (values) => {
    const counts = rollup(
      some,
      ({ length }) => length,
      (row) => values[row],
    );
    // A sample this small may show no pair where the whole has some.
    return (
      Math.max(
        1,
        sum(counts.values(), (count) => count * (count - 1)),
      ) /
      some.length ** 2
    );
  });
  return chances.reduce((pairs, chance) => pairs * chance, rows.length ** 2 / 2);
}

/** Rows of small whole numbers agree all the time, so there the ID must agree too. */
async function columnsToCompare(events: Events): Promise<string[]> {
  const { features, eventId } = events.analysis;
  const fractional = [...(await profilesOf(events, features)).values()].some((profile) => profile.fractional);
  return fractional ? features : [...features, ...eventId.filter((name) => isNumber(events.column(name)))];
}

/** Gives null unless the selected rows agree in their features far more often than chance allows. */
export async function selectedCopies(events: Events): Promise<Copies | null> {
  // Nearly always a few columns show that there are none, and the others stay unread.
  if ((await copiesOf(events, events.analysis.features)).rows.length === 0) return null;
  const columns = await columnsToCompare(events);
  const { rows, firsts } = await copiesOf(events, columns);

  const selection = await selectionOf(events);
  const { spans, statuses, keys, test, count, reach, steps } = selection;
  const [seen, trains] = [new Uint8Array(count), new Uint8Array(count)];
  const copies = { columns, repeats: 0, shared: 0, parted: false };
  await eachRow(spans, rows, (row, at) => {
    if (reach[row] < steps) return;
    const first = firsts[at];
    copies.repeats += seen[first];
    seen[first] = 1;
    if (statuses[row] === Status.unlabelled) return;
    if (!test[row]) trains[first] = 1;
    copies.parted ||= keys[row] !== keys[first] || test[row] !== test[first];
  });
  await eachRow(spans, rows, (row, at) => {
    if (reach[row] === steps) copies.shared += test[row] & trains[firsts[at]];
  });
  if (copies.repeats === 0) return null;
  const chance = await pairsByChance(events, columns, await selection.rows('all'));
  return copies.repeats >= MIN_TIMES_CHANCE * chance ? copies : null;
}

/** Finds the columns of copies that are parted. It looks past the cuts too, as they may be loosened. */
async function partedBy(events: Events): Promise<string[] | null> {
  const { cuts, features } = events.analysis;
  if (features.length === 0) return null;
  const copies = await selectedCopies(events);
  if (copies?.parted) return copies.columns;
  const mayHideCopies = cuts.length > 0 && (await copiesOf(events, features)).rows.length > 0;
  return mayHideCopies ? partedBy(events.edited({ cuts: [] })) : null;
}

/** Gives the edit that keeps copies together. */
export async function copiesTogether(events: Events): Promise<Edit> {
  if (events.analysis.copiesBy === null || events.sources.length === 0) return {};
  // Taking a search's formulas must not move an event that it saw into the test sample.
  const before = events.edited(withoutProposed(events.analysis));
  return { copiesBy: (await partedBy(before)) ?? copyColumns(before) };
}

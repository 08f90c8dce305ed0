import { keepTwins, mixValues } from '../kernels/events.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { digest } from '../store/cache.ts';
import type { Events } from './events.ts';
import { DROPPED } from './labels.ts';
import type { Population } from './population.ts';
import { inSlices } from '../numerics/slices.ts';

/** Rows that agree with another of their class in every column. Objects must also be at the same place in their lists. */
export interface Twins {
  rows: Rows;
  /** For each of them, the earliest row that it agrees with, which may be itself. */
  firsts: Rows;
}

const LEADING_COLUMNS = 4;
/** Rows that agree are a pile when they are both this share of their class, and this many times the usual number. */
const PILE = { share: 0.05, factor: 10 };

/** A few columns tell most rows apart, so the rest are read only while some rows still agree. */
export async function findTwins(
  events: Events,
  columns: readonly string[],
  among: Rows,
  { groups, objects }: Population,
): Promise<Twins> {
  let rows = among.slice();
  let firsts = new Uint32Array(among.length);
  let hashes = new BigUint64Array(among.length);
  await mixValues(groups, rows, hashes);
  if (objects) await mixValues(objects.indices, rows, hashes);
  for (
    let done = 0, step = LEADING_COLUMNS;
    done < columns.length && rows.length > 0;
    done += step, step *= 2
  ) {
    await events.mapFeatures(columns.slice(done, done + step), (values) => mixValues(values, rows, hashes));
    const kept = await keepTwins(rows, hashes, firsts);
    [rows, firsts, hashes] = [rows.subarray(0, kept), firsts.subarray(0, kept), hashes.subarray(0, kept)];
  }
  // Copies, so that the rest can be freed.
  return { rows: rows.slice(), firsts: firsts.slice() };
}

/** A pile, such as the events that lack every feature, is a common value. It must be shared out like any other. */
async function withoutPiles({ rows, firsts }: Twins, { count, groups }: Population): Promise<Twins> {
  if (rows.length === 0) return { rows, firsts };
  const sizes = new Uint32Array(count);
  const [totals, repeats] = [0, 1].map(() => new Float64Array(DROPPED + 1));
  await inSlices(0, count, (from, to) => {
    for (let row = from; row < to; row++) totals[groups[row]]++;
  });
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) if (sizes[firsts[at]]++ > 0) repeats[groups[rows[at]]]++;
  });
  const limits = totals.map((total, group) =>
    group === DROPPED ? 0 : Math.max(PILE.share * total, (PILE.factor * total) / (total - repeats[group])),
  );
  const isCopy = (_: number, at: number): boolean => sizes[firsts[at]] <= limits[groups[rows[at]]];
  return { rows: filterRows(rows, isCopy), firsts: filterRows(firsts, isCopy) };
}

/** The copies among all rows, before any cut. `populationKey` names the population. */
export async function findCopies(
  events: Events,
  columns: readonly string[],
  population: Population,
  populationKey: string,
): Promise<Twins> {
  const { twins } = events.store;
  const keyOf = (names: readonly string[]): string =>
    digest([populationKey, names.map((name) => events.featureKey(name)), names === columns]);
  // Only the first pass is over every row, and few edits of the features change it.
  const leading = columns.slice(0, LEADING_COLUMNS);
  const suspects = await twins.get(keyOf(leading), () =>
    findTwins(events, leading, allRows(population.count), population),
  );
  if (suspects.rows.length === 0) return suspects;
  return twins.get(keyOf(columns), async () =>
    withoutPiles(await findTwins(events, columns, suspects.rows, population), population),
  );
}

import { keepTwins, mixClasses, mixValues, type RowClasses, Status } from '../kernels/events.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { digest } from '../store/cache.ts';
import { type Events, memoOfEachStore } from './events.ts';
import type { Origins } from './identity.ts';
import { inSlices } from '../numerics/slices.ts';

/** Duplicates are rows that agree with another of their class in every column. Objects must also be at the same place in their lists. */
export interface Duplicates {
  rows: Rows;
  /** For each of them, this is the earliest row that it agrees with, which may be itself. */
  firsts: Rows;
}

type ClassedRows = Origins & RowClasses;

const knownDuplicates = memoOfEachStore<Duplicates>(4);

const LEADING_COLUMNS = 4;
/** Rows that agree are a pile when they are both this share of their class, and this many times the usual number. */
const PILE = { share: 0.05, factor: 10 };

/** A few columns tell most rows apart, so the rest are read only while some rows still agree. */
export async function findDuplicates(
  events: Events,
  columns: readonly string[],
  among: Rows,
  population: ClassedRows,
): Promise<Duplicates> {
  let rows = among.slice();
  let firsts = new Uint32Array(among.length);
  let hashes = new BigUint64Array(among.length);
  await mixClasses(population, rows, hashes);
  if (population.objects) await mixValues(population.objects.indices, rows, hashes);
  for (
    let done = 0, step = LEADING_COLUMNS;
    done < columns.length && rows.length > 0;
    done += step, step *= 2
  ) {
    await events.mapFeatures(columns.slice(done, done + step), (values) => mixValues(values, rows, hashes));
    const kept = await keepTwins(rows, hashes, firsts);
    [rows, firsts, hashes] = [rows.subarray(0, kept), firsts.subarray(0, kept), hashes.subarray(0, kept)];
  }
  // They are copied, so that the rest can be freed.
  return { rows: rows.slice(), firsts: firsts.slice() };
}

/** A pile, such as the events that lack every feature, is a common value. It must be shared out like any other. */
async function withoutPiles({ rows, firsts }: Duplicates, population: ClassedRows): Promise<Duplicates> {
  if (rows.length === 0) return { rows, firsts };
  const { count, classCount, labels, statuses } = population;
  const sizes = new Uint32Array(count);
  // These are indexed by status, and then by label.
  const [totals, repeats] = [0, 1].map(() => Object.values(Status).map(() => new Float64Array(classCount)));
  await inSlices(0, count, (from, to) => {
    for (let row = from; row < to; row++) totals[statuses[row]][labels[row]]++;
  });
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++)
      if (sizes[firsts[at]]++ > 0) repeats[statuses[rows[at]]][labels[rows[at]]]++;
  });
  const limits = totals.map((byLabel, status) =>
    byLabel.map((total, label) =>
      Math.max(PILE.share * total, (PILE.factor * total) / (total - repeats[status][label])),
    ),
  );
  limits[Status.dropped].fill(0);
  const isCopy = (_: number, at: number): boolean =>
    sizes[firsts[at]] <= limits[statuses[rows[at]]][labels[rows[at]]];
  return { rows: filterRows(rows, isCopy), firsts: filterRows(firsts, isCopy) };
}

/** Finds the copies among all rows, before any cut. `populationKey` names the population. */
export async function findCopies(
  events: Events,
  columns: readonly string[],
  population: ClassedRows,
  populationKey: string,
): Promise<Duplicates> {
  const known = knownDuplicates(events);
  const keyOf = (names: readonly string[]): string =>
    digest([populationKey, names.map((name) => events.featureKey(name)), names === columns]);
  // Only the first pass is over every row, and few edits of the features change it.
  const leading = columns.slice(0, LEADING_COLUMNS);
  const suspects = await known.get(keyOf(leading), () =>
    findDuplicates(events, leading, allRows(population.count), population),
  );
  if (suspects.rows.length === 0) return suspects;
  return known.get(keyOf(columns), async () =>
    withoutPiles(await findDuplicates(events, columns, suspects.rows, population), population),
  );
}

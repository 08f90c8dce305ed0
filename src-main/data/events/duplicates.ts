import { keepTwins, mixValues } from '../../kernels/events.ts';
import type { Rows } from '../../numerics/rows.ts';
import type { Events } from './events.ts';
import { mapColumns } from './features.ts';
import type { Population } from './population.ts';

/** Rows that agree with another of their class in every column. Objects must also be at the same place in their lists. */
export interface Twins {
  rows: Rows;
  /** For each of them, the earliest row that it agrees with, which may be itself. */
  firsts: Rows;
}

export const LEADING_COLUMNS = 4;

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
    await mapColumns(events, columns.slice(done, done + step), (values) => mixValues(values, rows, hashes));
    const kept = await keepTwins(rows, hashes, firsts);
    [rows, firsts, hashes] = [rows.subarray(0, kept), firsts.subarray(0, kept), hashes.subarray(0, kept)];
  }
  // Copies, so that the rest can be freed.
  return { rows: rows.slice(), firsts: firsts.slice() };
}

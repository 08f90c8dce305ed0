import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../contract/errors.ts';
import type { Database } from '../io/duckdb/database.ts';
import { batches } from '../numerics/slices.ts';
import type { Catalogue } from './catalogue.ts';
import { type StoredTable, storedName, tableRelation } from '../io/parquet/parts.ts';

const COLUMNS_AT_ONCE = 64;

/**
 * Whether the open table `now` agrees with `before` in every column that has been read, and so in all that any run has
 * seen. Unlike a checksum, this costs nothing until a file moves or changes.
 */
export async function hasSameEvents(
  catalogue: Catalogue,
  database: Database,
  before: StoredTable,
  now: StoredTable,
): Promise<boolean> {
  if (before.info.entries !== now.info.entries || !isDeepStrictEqual(before.info.columns, now.info.columns))
    return false;
  if (!isDeepStrictEqual(before.info.aliases, now.info.aliases)) return false;
  // With nothing left to compare, a move is known by the size and time that it keeps.
  if (!(await catalogue.holds(before))) return isDeepStrictEqual(before.fingerprint, now.fingerprint);
  const columns = before.parts.flatMap((part) => part.columns.map(({ name }) => name));
  if (columns.length === 0) return true;
  try {
    await catalogue.store([{ location: now.location, columns }]);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  for (const some of batches(columns, COLUMNS_AT_ONCE)) {
    const differs = some.map((_, at) => `a.${storedName(at)} IS DISTINCT FROM b.${storedName(at)}`);
    const found = await database.rows(
      `SELECT 1 FROM ${tableRelation(before, some)} a POSITIONAL JOIN ${tableRelation(now, some)} b ` +
        `WHERE ${differs.join(' OR ')} LIMIT 1`,
    );
    if (found.length > 0) return false;
  }
  return true;
}

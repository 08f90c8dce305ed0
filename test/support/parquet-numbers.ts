import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { emptyAnalysis } from '../../src-main/contract/analysis.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { requireRoom } from '../../src-main/selection/identity.ts';
import { ColumnSource } from '../../src-main/store/column-source.ts';
import { ColumnStore } from '../../src-main/store/queries.ts';
import { directDecoder } from './tables.ts';

/** The files' columns as a view reads them, with null for a gap, and the number that were unpacked without DuckDB. */
export async function readNumbers(folder, paths, names) {
  const store = new ColumnStore(mkdtempSync(join(folder, 'store-')), directDecoder, 1);
  try {
    const tables = (await store.catalogue.expand(paths)).flat();
    const sources = tables.map((table, number) => ({ number, sample: 0, table }));
    const source = new ColumnSource(store, { ...emptyAnalysis(), samples: [{ name: 'all' }] }, sources);
    const count = tables.reduce((sum, { info }) => sum + info.entries, 0);
    requireRoom(count);
    const rows = allRows(count);
    const values = Object.fromEntries(names.map((name) => [name, []]));
    for await (const [index, piece] of source.doubles(names, async () => rows))
      for (const value of piece) values[names[index]].push(Number.isFinite(value) ? value : null);
    return { values, unpacked: [...store.unpacked.values()].filter(Boolean).length };
  } finally {
    await store.close();
  }
}

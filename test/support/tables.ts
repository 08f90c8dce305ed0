import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Database } from '../../src-main/io/duckdb/database.ts';
import { Catalogue } from '../../src-main/store/catalogue.ts';
import { describeFiles, storeColumns } from '../../src-main/jobs/import.ts';
import { scratchFolder } from './scratch.ts';

export const tableFixture = (name) => join(import.meta.dirname, '../fixtures/tables', name);

/** Decodes in the test's own process. */
export const directDecoder = {
  describeFiles: (input) => describeFiles(input, () => {}),
  storeColumns: (input) => storeColumns(input, () => {}),
};

/** Opens files as the app does, and reads their values back through SQL. Call it at the top of a test file. */
export async function tableReader() {
  const folder = scratchFolder();
  const database = await Database.open(null);
  afterAll(() => database.close());
  const catalogue = new Catalogue(join(folder, 'parts'), directDecoder);
  let saved = 0;

  /** Each table's info, with its `types` and `values` by column name. 64-bit integers are bigint. */
  async function readAll(file) {
    const tables = [];
    for (const { location, info } of (await catalogue.expand([file]))[0]) {
      const names = info.columns.map(({ name }) => name);
      await catalogue.store([{ location, columns: names }]);
      const rows = await database.rows(`FROM ${catalogue.relation(location, names)}`);
      const types = info.columns.map(({ name, type, list }) => [name, list ? `${type}[]` : type]);
      const values = names.map((name, index) => [name, rows.map((row) => row[index + 1])]);
      tables.push({ ...info, types: Object.fromEntries(types), values: Object.fromEntries(values) });
    }
    return tables;
  }

  function save(content, name = `table-${++saved}.csv`) {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }

  const read = async (file) => (await readAll(file))[0];
  return { folder, database, catalogue, save, read, readAll, readText: (content) => read(save(content)) };
}

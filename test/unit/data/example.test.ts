import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { expect, test } from 'vitest';
import { writeExample } from '../../../src-main/jobs/import.ts';
import { tableReader } from '../../support/tables.ts';

const { folder, database, catalogue } = await tableReader();

test('the example is the same toy jets each time, and opens like any file', async () => {
  const [path, again] = ['toy.parquet', 'again.parquet'].map((name) => join(folder, name));
  for (const each of [path, again]) await writeExample({ path: each }, () => {});
  expect(readFileSync(path).equals(readFileSync(again))).toBe(true);

  const [[{ location, info }]] = await catalogue.expand([path]);
  expect(info.columns.length).toBeGreaterThan(280);
  const names = ['label', 'all_multiplicity', 'all_ptD', 'all_width', 'all_girth', 'all_log_width'];
  const jets = await database.rows(`SELECT * EXCLUDE entry FROM ${catalogue.relation(location, names)}`);
  // A fifth are quarks, and 3% of each class carry the other's label.
  expect(mean(jets, ([label]) => label)).toBeCloseTo(0.2 * 0.97 + 0.8 * 0.03, 1.7);
  const gluonToQuark = (column) => {
    const [gluon, quark] = [0, 1].map((label) =>
      mean(jets, (jet) => (jet[0] === label ? jet[column] : undefined)),
    );
    return gluon / quark;
  };
  expect(gluonToQuark(1)).toBeGreaterThan(1.2);
  expect(gluonToQuark(2)).toBeLessThan(0.95);
  expect(gluonToQuark(3)).toBeGreaterThan(1.1);
  expect(
    jets.every(([, , , width, girth, log]) => width === girth && Math.abs(Math.log(width) - log) < 1e-5),
  ).toBe(true);
});

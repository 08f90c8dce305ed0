import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeRootFile } from '../../../../src-main/io/root/write/index.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { eventsBench } from '../../../support/events.ts';

const { engine, call, analysis, edit, frame, load, csv, folder } = eventsBench();
const random = randomStream(1, 'sentinels');
const rows = Array.from({ length: 600 }, (_, index) => ({
  j1: 20 + 80 * random(),
  j2: random() < 0.5 ? -999 : 20 + 40 * random() + 10 * (index % 2),
  label: index % 2,
}));
const table = csv(rows.length, (index) => rows[index]);
const valuesOf = async (name) => [...(await frame('all', [name])).columns[0].values()];
const open = async () => (await call('dataFindings')).filter((it) => it.kind === 'sentinel' && !it.handled);

test.each([
  ['j1+max(j2,0)>80', ({ j1, j2 }) => j1 + Math.max(j2, 0) > 80],
  ['!(j2 > 30)', ({ j2 }) => !(j2 > 30)],
  ['Alt$(j2, 50) > 0 || isnan(j2)', ({ j2 }) => j2 > 0],
  ['present(j1, j2)', ({ j2 }) => j2 > 0],
  ['!present(j1 - j2)', ({ j2 }) => j2 < 0],
  ['masked(j2) < 30', ({ j2 }) => j2 > 0 && j2 < 30],
  ['masked(j2 == -999 || j2 < 30)', ({ j2 }) => j2 < 30],
])('the cut %s keeps the rows that it says', async (cut, keeps) => {
  await load(table, '--cut', cut);
  expect(analysis().sentinels).toEqual([{ value: -999, columns: ['j2'] }]);
  expect((await frame('all')).rowCount).toBe(rows.filter(keeps).length);
});

test.each([
  ['j1+j2*(j2>0)', ({ j1, j2 }) => j1 + Math.max(j2, 0)],
  ['(j1>30)+(j2>30)', ({ j1, j2 }) => (j1 > 30) + (j2 > 30)],
  ['j2', ({ j2 }) => (j2 > 0 ? j2 : NaN)],
  ['min(j1, j2)', ({ j1, j2 }) => (j2 > 0 ? Math.min(j1, j2) : NaN)],
  ['j1 > 50 ? j1 : j2', ({ j1, j2 }) => (j1 > 50 ? j1 : j2 > 0 ? j2 : NaN)],
  ['j2 == -999 ? 0 : j2 / j1', ({ j1, j2 }) => Math.max(j2, 0) / j1],
  ['masked(j1 - j2)', ({ j1, j2 }) => (j2 > 0 ? j1 - j2 : NaN)],
])(
  'the feature %s is missing only where it gives a sentinel or asks to be, and raises no finding',
  async (formula, valueOf) => {
    await load(table, '--define', `f=${formula}`);
    expect(await valuesOf('f')).toEqual(rows.map(valueOf).map(Math.fround));
    expect(await open()).toEqual([]);
  },
);

test('a formula that only happens to equal a sentinel keeps its value', async () => {
  await load(
    csv(4, (index) => ({ a: index, b: 1, label: index % 2 })),
    '--missing',
    -1,
    '--define',
    'f=a-b',
  );
  expect(await valuesOf('f')).toEqual([-1, 0, 1, 2]);
});

test("the label, the weight, the split and the table of rows see the file's own values", async () => {
  await load(
    table,
    '--missing',
    -999,
    '--define',
    'w=j2<0?2:1',
    '--weight',
    'w',
    '--label',
    'j2<40',
    '--test-if',
    'j2<0',
  );
  const held = await frame('test', ['j1']);
  expect(held.rowCount).toBe(rows.filter(({ j2 }) => j2 < 0).length);
  expect([new Set(held.weights), new Set(held.labels)]).toEqual([new Set([2]), new Set([1])]);
  const page = await call('rowPage', { columns: ['j2'], offset: 0, limit: 20 });
  expect(page.rows.map(({ cells }) => cells[0])).toEqual(rows.slice(0, 20).map(({ j2 }) => j2));
});

test('arithmetic on a sentinel raises a finding, unless those rows are cut, and its fix masks the formula', async () => {
  await load(table, '--define', 'f=j1-j2', '--cut', 'j2>0');
  expect(await open()).toEqual([]);
  await edit({ cuts: [] });
  const [finding, ...others] = await open();
  expect(others).toEqual([]);
  expect(finding.message).toContain(`In ${rows.filter(({ j2 }) => j2 < 0).length} rows the formula f`);
  await edit(finding.fixes[0].edit);
  expect(await valuesOf('f')).toEqual(rows.map(({ j1, j2 }) => (j2 > 0 ? Math.fround(j1 - j2) : NaN)));
  expect(await open()).toEqual([]);
});

test('the cuts that a learner offers for copying keep the events that its windows do', async () => {
  await load(table, '--test-fraction', 0);
  const { result } = await engine.runs.complete('train', { learner: 'cuts' });
  const sets = result.cutSets.filter(({ expression }) => expression.includes('-999'));
  expect(sets.length).toBeGreaterThan(0);
  for (const { cuts, expression } of sets.slice(0, 4)) {
    const passes = (row) =>
      cuts.every(({ name, low, high, missingPasses }) =>
        row[name] === -999
          ? missingPasses
          : row[name] >= (low ?? -Infinity) && row[name] < (high ?? Infinity),
      );
    await edit({ cuts: [{ expression, enabled: true }] });
    expect((await frame('all')).rowCount).toBe(rows.filter(passes).length);
  }
});

describe('a list with sentinels', async () => {
  const lists = rows.map((_, index) =>
    Array.from({ length: index % 4 }, () => (random() < 0.3 ? -999 : Math.fround(random()))),
  );
  const offsets = new Uint32Array(lists.length + 1);
  lists.forEach((list, at) => (offsets[at + 1] = offsets[at] + list.length));
  const path = join(folder, 'lists.root');
  const columns = [
    { name: 'tag', type: 'float32', list: true },
    { name: 'label', type: 'int32', list: false },
  ];
  const values = [
    { values: Float32Array.from(lists.flat()), offsets },
    { values: Int32Array.from(rows, () => Number(random() < 0.5)) },
  ];
  await writeRootFile(path, [{ name: 'events', columns, batches: [{ rows: rows.length, columns: values }] }]);
  const sumOf = (list) => Math.fround(list.reduce((sum, value) => sum + value, 0));

  test('expands to the sum and the least of its real values, and to its whole length', async () => {
    await load(path);
    await call('expandLists', { columns: ['tag'] });
    const real = lists.map((list) => list.filter((value) => value !== -999));
    expect(await valuesOf('tag_sum')).toEqual(real.map(sumOf));
    expect(await valuesOf('tag_min')).toEqual(real.map((list) => (list.length ? Math.min(...list) : 0)));
    expect(await valuesOf('tag_length')).toEqual(lists.map(({ length }) => length));
    expect(await valuesOf('tag_0')).toEqual(lists.map(([first]) => (first >= 0 ? first : NaN)));
    expect(await open()).toEqual([]);
  });

  test('is summed as ROOT would in a formula of the user, which raises a finding', async () => {
    await load(path, '--define', 'total=Sum$(tag)', '--define', 'twice=2*tag');
    expect(await valuesOf('total')).toEqual(lists.map(sumOf));
    expect((await open()).map(({ columns }) => columns[0])).toEqual(['total', 'twice']);
  });
});

test.each([
  [-999.9, '-999.9000244140625'],
  [-999.9, '-999.900024'],
  [-999.9, '-999.90002'],
  [-999.9000244140625, '-999.9'],
])('the sentinel %d is also found when it is written %s', async (sentinel, text) => {
  await load(
    csv(4, (index) => ({ x: [text, -999.9001, 1, 2][index], label: index % 2 })),
    '--missing',
    sentinel,
    '--define',
    'f=present(x)',
  );
  expect(await valuesOf('x')).toEqual([NaN, Math.fround(-999.9001), 1, 2]);
  expect(await valuesOf('f')).toEqual([0, 1, 1, 1]);
});

test('convert leaves whole numbers whole, with their sentinels', async () => {
  await load(
    csv(4, (index) => ({ n: index - 1 })),
    '--missing',
    -1,
    '--define',
    'm=masked(n)',
    '--label',
    'n>0',
  );
  await call('convert', { path: join(folder, 'kept.csv'), columns: ['n', 'm'], ignored: ['label'] });
  expect(readFileSync(join(folder, 'kept.csv'), 'utf8')).toBe('n,m\n-1,\n0,0\n1,1\n2,2\n');
});

import { join } from 'node:path';
import { sum } from 'd3-array';
import { beforeEach, expect, test } from 'vitest';
import { writeParquet } from '../../../../src-main/io/parquet/write.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { eventsBench } from '../../../support/events.ts';

const { call, edit, frame, load, csv, folder } = eventsBench();
const random = randomStream(1, 'views');
const rows = Array.from({ length: 6000 }, (_, index) => ({
  x: index === 11 ? 1e9 : random() + (index % 2) / 2,
  jets: Math.floor(4 * random()),
  holed: index % 10 ? random() : '',
  name: `n${index % 3}`,
  w: random() - 0.1,
  label: index % 2,
}));
const table = csv(rows.length, (index) => rows[index]);
const selected = rows.filter(({ jets }) => jets > 0);
beforeEach(() => load(table, '--weight', 'w', '--cut', 'jets > 0'));

test('histograms hold the training events, bin for bin, and one outlier does not stretch them', async () => {
  const [x, jets, holed, name] = await call('histograms', {
    columns: ['x', 'jets', 'holed', 'name'],
    bins: 20,
  });
  const train = [...(await frame('train')).identity().entries].map((entry) => rows[entry]);
  const bins = x.signal.weight.length;
  const binOf = (row) =>
    Math.max(0, Math.min(bins - 1, Math.floor((bins * (Math.fround(row.x) - x.low)) / (x.high - x.low))));
  for (const [bin, weight] of x.signal.weight.entries()) {
    const inside = train.filter((row) => row.label === 1 && binOf(row) === bin);
    expect(weight).toBeCloseTo(
      sum(inside, ({ w }) => w),
      9,
    );
    expect(x.signal.weightSquared[bin]).toBeCloseTo(
      sum(inside, ({ w }) => w * w),
      9,
    );
  }
  expect([x.low, x.high, bins]).toEqual([0, 1.52, 19]);
  // Two unit boxes that overlap by half.
  expect(x.separation).toBeCloseTo(0.5, 1);
  expect([jets.low, jets.high, jets.signal.rows.length]).toEqual([0.5, 3.5, 3]);
  expect(holed.missing.background).toBe(train.filter((row) => row.holed === '').length);
  expect(name).toBeNull();
});

test('the overview, cut flow, sample histograms and density agree on the yields', async () => {
  const weightOf = (some) =>
    sum(
      some.filter(({ label }) => label === 1),
      ({ w }) => w,
    );
  await edit({
    cuts: ['jets > 0', 'x > 5', 'x < 1.2'].map((expression, index) => ({ expression, enabled: index !== 1 })),
  });
  const last = selected.filter(({ x }) => x < 1.2);
  const { steps } = await call('cutFlow');
  expect(steps.map(({ cut }) => cut)).toEqual([null, 0, 2]);
  [rows, selected, last].forEach((left, step) =>
    expect(steps[step].yields[0].weight).toBeCloseTo(weightOf(left), 8),
  );

  const { train, test: held, samples } = await call('overview');
  expect(samples[0].selected.rows).toBe(last.length);
  expect(train.signal.weight + held.signal.weight).toBeCloseTo(weightOf(last), 8);
  expect(sum((await call('sampleHistograms', { column: 'x' })).series[0].sums.weight)).toBeCloseTo(
    weightOf(last),
    8,
  );
  expect(sum((await call('density', { x: 'x', y: 'jets' })).signal)).toBeCloseTo(train.signal.weight, 8);
  const { signal } = await call('scatter', { columns: ['x'], limit: 50 });
  expect([signal.total, signal.values[0].length]).toEqual([train.signal.rows, 50]);
});

test('statistics and pages of rows are of the selected events', async () => {
  const present = selected.map(({ holed }) => holed).filter((value) => value !== '');
  const [holed, name] = await call('columnStatistics', { columns: ['holed', 'name'] });
  expect(holed).toMatchObject({
    missing: selected.length - present.length,
    min: Math.min(...present),
    max: Math.max(...present),
  });
  expect(holed.mean).toBeCloseTo(sum(present) / present.length, 12);
  expect(name).toEqual({ name: 'name', missing: 0, min: null, max: null, mean: null });

  const page = await call('rowPage', { columns: ['name', 'x'], offset: 3000, limit: 5 });
  expect(page.total).toBe(selected.length);
  expect(page.rows.map(({ cells }) => cells)).toEqual(
    selected.slice(3000, 3005).map((row) => [row.name, row.x]),
  );
});

test('a preview gives the effect of a cut, or the place of a mistake', async () => {
  const { passing } = await call('previewExpression', { expression: 'x > 1' });
  expect(passing.signal.after.rows).toBe(selected.filter(({ x }) => x > 1).length);
  expect(await call('previewExpression', { expression: 'x > jest' })).toMatchObject({
    ok: false,
    start: 4,
    end: 8,
  });
});

test('rows with missing values are dropped in one step', async () => {
  await call('dropMissing');
  expect((await frame('all')).rowCount).toBe(selected.filter(({ holed }) => holed !== '').length);
});

test('a list is drawn and summarised with all its elements', async () => {
  const path = join(folder, 'lists.parquet');
  const column = { values: Float32Array.of(1, 2, 3, 10), offsets: Uint32Array.of(0, 3, 3, 4) };
  await writeParquet(path, [{ name: 'pt', type: 'float32', list: true }], [{ rows: 3, columns: [column] }]);
  await load(path);
  expect(await call('columnStatistics', { columns: ['pt'] })).toMatchObject([{ min: 1, max: 10, mean: 4 }]);
  expect(sum((await call('histograms', { columns: ['pt'] }))[0].unlabelled.rows)).toBe(4);
  expect(
    (await call('rowPage', { columns: ['pt'], offset: 0, limit: 9 })).rows.map(({ cells }) => cells[0]),
  ).toEqual([[1, 2, 3], [], [10]]);
});

test('a flag that fires once has a bin of its own', async () => {
  await load(csv(30_000, (index) => ({ flag: Number(index === 12_345) })));
  expect((await call('histograms', { columns: ['flag'] }))[0].unlabelled.rows).toEqual([29_999, 1]);
});

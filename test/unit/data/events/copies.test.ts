import { resolve } from 'node:path';
import { range, shuffler } from 'd3-array';
import { randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { removeFormula } from '../../../../src-main/contract/data/edits.ts';
import { assignFolds } from '../../../../src-main/frames/folds.ts';
import { allRows } from '../../../../src-main/numerics/rows.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { engineWith } from '../../../support/engine.ts';
import { dataArguments, eventsBench } from '../../../support/events.ts';

const { call, analysis, edit, frame, load, csv, engine } = eventsBench();
const random = randomStream(1, 'copies');
const normal = randomNormal.source(random)();
const originals = range(600).map(() => ({
  a: normal(),
  b: normal(),
  c: normal(),
  label: Number(random() < 0.5),
}));
const rows = shuffler(random)(range(4).flatMap(() => originals));
const path = csv(rows.length, (at) => rows[at]);

const valuesOf = async (part) => [...(await frame(part, ['a'])).columns[0].values()];
const duplicates = async () => (await call('dataFindings')).filter(({ kind }) => kind === 'duplicates');

async function expectTogether() {
  const [train, test] = [new Set(await valuesOf('train')), new Set(await valuesOf('test'))];
  expect(test.size).toBeGreaterThan(50);
  expect([...test].filter((value) => train.has(value))).toEqual([]);
  const events = await frame('train', ['a']);
  const folds = assignFolds(events, allRows(events.rowCount), 5, 1);
  const values = events.columns[0].values();
  expect(new Set(Array.from(folds, (fold, row) => `${values[row]} ${fold}`)).size).toBe(train.size);
  expect(await duplicates()).toMatchObject([{ handled: true }]);
}

test('repeated rows with random labels give chance, on the test events and in folds', async () => {
  await call('openFiles', { paths: [path] });
  await expectTogether();
  expect((await frame('all')).rowCount).toBe(2400);
  const { test } = (await engine.runs.complete('train', {})).result;
  const { auc } = (await engine.runs.complete('crossValidate', {})).result;
  // Three errors, for 180 and 420 distinct events.
  expect(Math.abs(test.auc - 0.5)).toBeLessThan(0.13);
  expect(Math.abs(auc.mean - 0.5)).toBeLessThan(0.09);
});

test.each([
  ['a split by counts', ['--train-counts', '800,800']],
  ['a split by an expression', ['--test-if', 'Entry$ % 4 != 0']],
  ['a cut', ['--cut', 'b > -1']],
])('copies stay together under %s', async (_, flags) => {
  await load(path, ...flags);
  await expectTogether();
});

test('copies stay together though each has its own ID', async () => {
  await load(csv(rows.length, (at) => ({ event: at, ...rows[at] })));
  expect(analysis().eventId).toEqual(['event']);
  await expectTogether();
});

test('a separate test sample stays whole, and its copies do not train', async () => {
  await load(
    csv(400, (at) => originals[at]),
    '--test',
    csv(300, (at) => originals[300 + at]),
  );
  await expectTogether();
  expect([(await frame('train')).rowCount, (await frame('test')).rowCount]).toEqual([300, 300]);
  expect((await call('cutFlow')).steps.at(-1).title).toBe('Without copies of test events');
});

test('copies that appear once a feature is dropped are joined in the same step', async () => {
  await load(csv(rows.length, (at) => ({ ...rows[at], smear: normal() })));
  const before = analysis();
  await edit({ features: ['a', 'b', 'c'] });
  await expectTogether();
  await call('undo');
  expect(analysis()).toBe(before);
});

test('no cut, rename or change of features moves a copy, and the copied command gives the same split', async () => {
  await load(path, '--define', 'sum=a+b');
  const held = await valuesOf('test');
  await edit(removeFormula(analysis(), 'sum'));
  await edit({ features: ['a', 'b'], chosen: ['a'] });
  await call('renameColumns', { renames: [{ from: 'c', to: 'd' }] });
  await edit({ cuts: [{ expression: 'a > 0', enabled: true }] });
  expect(await valuesOf('test')).toEqual(held.filter((value) => value > 0));
  await load(...dataArguments(analysis()).slice(0, -2));
  expect(await valuesOf('test')).toEqual(held.filter((value) => value > 0));
});

test('a pile of events that lack every feature is shared between the sides', async () => {
  const empty = (at) => ({ a: '', b: '', c: '', label: at % 2 });
  await load(csv(4400, (at) => rows[at] ?? empty(at)));
  const missing = (await valuesOf('test')).filter(Number.isNaN).length;
  expect(missing / 2000).toBeCloseTo(0.3, 1);
});

test('a version 1 session keeps the split of its models, until the button joins its copies', async () => {
  const old = await engineWith();
  await old.api.openSession({
    path: resolve(import.meta.dirname, '../../../fixtures/version-1/copies.separatrix'),
  });
  await old.api.edit({ edit: { features: ['a', 'b'] } });
  await old.api.edit({ edit: { features: ['a', 'b', 'c'] } });
  const [finding] = await old.api.dataFindings({});
  expect(finding).toMatchObject({ handled: false, message: expect.stringContaining('shares 46 events') });
  expect((await old.data.frame(old.session.analysis, 'test', { columns: [] }, {})).rowCount).toBe(123);
  await old.api.edit({ edit: finding.fixes[0].edit });
  expect(await old.api.dataFindings({})).toMatchObject([{ kind: 'duplicates', handled: true }]);
});

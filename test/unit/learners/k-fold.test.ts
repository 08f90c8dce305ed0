// On noise, the nearest neighbour is right about every event that it saw and half of the others, so any leak shows.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { designOf } from '../../../src-main/contract/design.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { writeEvents } from '../../support/toy-events.ts';
import { aucOf, gaussians } from '../../support/toy-frames.ts';

const folder = scratchFolder();
const [model, out] = ['model.json', 'scores.csv'].map((name) => join(folder, name));
const K_FOLD = [
  '--features',
  'a',
  'b',
  '--test-fraction',
  0,
  '--model',
  'knn',
  '--set',
  'k=1',
  'ensemble=kfold',
];

const noise = (name, idColumns) =>
  writeEvents(join(folder, name), 1500, ({ index, normal, uniform }) => ({
    ...idColumns(index),
    a: normal(),
    b: normal(),
    label: Number(uniform() < 0.5),
  }));
const numbered = noise('numbered.csv', (index) => ({ run: 7, luminosityBlock: index >> 6, event: index }));

function scoresOf(file, ...flags) {
  cliJson('apply', model, file, '--out', out, ...flags);
  return readFileSync(out, 'utf8');
}

let trained;
beforeAll(() => {
  trained = cli('train', numbered, '--event', 'event', 'run', 'luminosityBlock', ...K_FOLD, '--out', model);
});

test('of several ID columns the event number deals the folds, and the figures are not called flattering', () => {
  expect(trained.status, trained.stderr).toBe(0);
  expect(JSON.parse(readFileSync(model, 'utf8')).recipe.eventId).toBe('event');
  expect(trained.stdout).toMatch(/out-of-fold/);
  expect(trained.stdout).not.toMatch(/flatter/);
});

test('IDs stored as text pick the same members as the numbers that they spell', () => {
  const text = join(folder, 'text.parquet');
  const spelt = (low, high) =>
    high - low === 1
      ? `"0${low}"`
      : `(event < ${(low + high) >> 1} ? ${spelt(low, (low + high) >> 1)} : ${spelt((low + high) >> 1, high)})`;
  cliJson('convert', numbered, '--define', `name=${spelt(0, 1500)}`, '--out', text);
  expect(cliJson('inspect', text).columns.find(({ name }) => name === 'name').type).toBe('text');
  expect(scoresOf(text, '--rename', 'event=other', '--rename', 'name=event')).toBe(scoresOf(numbered));
});

test.each([
  ['words', (index) => `e${index}`],
  ['fractions', (index) => index + 0.5],
  ['gaps', (index) => (index === 9 ? '' : index)],
])('IDs with %s are refused, not scored by a member that may have seen them', (name, idOf) => {
  const file = noise(`${name}.csv`, (index) => ({ event: idOf(index) }));
  expect(cli('apply', model, file, '--out', out).stderr).toMatch(
    /event ID, which in (1 row|1,500 rows) is missing/,
  );
});

test("evaluate picks members by the model's ID, whichever column the file would suggest", () => {
  const file = noise('two-ids.csv', (index) => ({ eventId: index + 1, event: index }));
  expect(cliJson('evaluate', model, file).test.auc).toBeCloseTo(0.5, 1);
});

test('IDs that starve a member are refused, with a number of members that works', () => {
  const file = noise('even.csv', (index) => ({ event: 2 * index + Number(index % 50 === 0) }));
  expect(cli('train', file, ...K_FOLD, 'members=2').stderr).toMatch(
    /only [12]\.\d% of a class. Set members to 3/,
  );
  expect(cliJson('train', file, ...K_FOLD, 'members=3').train.auc).toBeCloseTo(0.5, 1);
});

test('no member trains on a copy of an event that it scores', () => {
  const once = gaussians(1500, 'copied', { shifts: [0, 0] });
  const twice = (values) => values.constructor.from([...values, ...values]);
  const frame = {
    ...once,
    ...Object.fromEntries(['labels', 'weights', 'samples', 'keys'].map((key) => [key, twice(once[key])])),
    rowCount: 3000,
    columns: once.columns.map(({ name, values }) => ({ name, values: () => twice(values()) })),
    eventIds: () => BigInt64Array.from(allRows(3000), (row) => BigInt(row + Number(row >= 1500))),
  };
  const choice = { learner: 'knn', settings: { k: 1, ensemble: 'kfold' } };
  expect(
    aucOf(fitDesign(designOf(choice), frame, allRows(3000), { seed: 1, report() {} }), frame),
  ).toBeCloseTo(0.5, 1);
});

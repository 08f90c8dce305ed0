// Version 1 wrote these files, and its expressions saw sentinels as missing. What it made of them is stored beside them.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventsBench } from '../../support/events.ts';

const { call, frame, analysis, folder } = eventsBench();
const fixture = (name) => resolve(import.meta.dirname, '../../fixtures/version-1/sentinels', name);
const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

describe.each(['events', 'objects'])('with one row for each of the %s', (name) => {
  async function expectScores(model) {
    const out = join(folder, 'scores.csv');
    await call('applyModel', { model, paths: [fixture('events.parquet')], out });
    expect(readFileSync(out, 'utf8')).toBe(readFileSync(fixture(`${name}.scores.csv`), 'utf8'));
  }

  async function expectFrames() {
    for (const part of ['train', 'test']) {
      const { weights, columns } = await frame(part);
      const rounded = (value) => (Number.isNaN(value) ? null : Number(value.toPrecision(6)) + 0);
      expect({
        weights: [...weights],
        columns: columns.map((column) => [...column.values()].map(rounded)),
      }).toEqual(expected[name][part]);
    }
  }

  test('a model file gives the same scores', () => expectScores({ path: fixture(`${name}.model.json`) }));

  test('an analysis file gives the same rows, split, weights and features', async () => {
    await call('openSession', { path: fixture(`${name}.analysis.json`) });
    await expectFrames();
  });

  test('so does a session, whose model gives the same scores', async () => {
    await call('openSession', { path: fixture(`${name}.separatrix`) });
    await expectFrames();
    await expectScores({ run: expected[name].run });
  });
});

test('only an expression that names a column with sentinels is masked', async () => {
  await call('openSession', { path: fixture('events.analysis.json') });
  expect(analysis().formulas[0]).toEqual({ name: 'ht', expression: 'masked(j1+j2*(j2>0))' });
  expect(analysis().formulas).toContainEqual({ name: 'best', expression: 'Max$(tags)' });
});

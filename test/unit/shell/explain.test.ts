import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const file = writeEvents(at('events.csv'), 1500, twoGaussians);

function tableIn(path) {
  const [names, ...lines] = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  return { names, rows: lines.map((cells) => cells.map((cell) => (cell === '' ? NaN : Number(cell)))) };
}

/** Explains the files, and checks the sum of these of the columns against `apply`. */
function explained(model, paths, flags = [], summed = (row) => row) {
  const json = cliJson('explain', model, ...paths, '--out', at('values.csv'), ...flags);
  cliJson('apply', model, ...paths, '--raw', '--out', at('margins.csv'));
  const { names, rows } = tableIn(at('values.csv'));
  const margins = tableIn(at('margins.csv')).rows.map(([margin]) => margin);
  const agrees = (margin, row) =>
    Number.isNaN(margin)
      ? summed(rows[row]).every(Number.isNaN)
      : Math.abs(sum(summed(rows[row])) - margin) < 1e-6;
  expect(rows.length).toBe(margins.length);
  expect(margins.filter(agrees).length).toBe(margins.length);
  return { json, names, rows };
}

test('writes a base and a column for each feature, which sum to the margin where the preselection passes', () => {
  const flags = ['--label', 'label', '--cut', 'noise > -1', '--define', 'base=a*b', '--set', 'trees=20'];
  cliJson('train', file, ...flags, '--out', at('bdt.json'));
  const { json, names } = explained(at('bdt.json'), [file]);
  expect(names).toEqual(['base', 'a', 'b', 'noise', 'base_2']);
  expect(json).toMatchObject({ rows: 1500, method: 'exact' });
  expect(json.scored).toBeLessThan(1400);
  expect(json.features.at(-1).name).toBe('noise');
});

test('gives the errors of estimates, and compares with the training events that the model keeps', () => {
  cliJson('train', file, '--label', 'label', '--model', 'logistic', '--out', at('linear.json'));
  const flags = ['--errors', '--keep', 'a'];
  const { json, names, rows } = explained(at('linear.json'), [file], flags, (row) => row.slice(1, 5));
  expect(names).toEqual(['a_2', 'base', 'a', 'b', 'noise', 'a_error', 'b_error', 'noise_error']);
  expect(json.method).toBe('estimated');
  expect(json.features.find(({ name }) => name === 'a').error).toBeCloseTo(
    sum(rows, (row) => row[5]) / 1500,
    6,
  );

  writeFileSync(at('one.csv'), readFileSync(file, 'utf8').split('\n').slice(0, 2).join('\n'));
  cliJson('explain', at('linear.json'), at('one.csv'), '--out', at('values.csv'), ...flags);
  expect(tableIn(at('values.csv')).rows).toEqual([rows[0]]);
});

test('a model that keeps no events compares with those of the files, or of --reference', () => {
  const model = JSON.parse(readFileSync(at('linear.json'), 'utf8'));
  delete model.classifier.reference;
  writeFileSync(at('bare.json'), JSON.stringify(model));
  const { json, rows } = explained(at('bare.json'), [file]);
  expect(json.notes.join()).toMatch(/1,500 events of these files/);

  const alone = ['explain', at('bare.json'), at('one.csv'), '--out', at('values.csv')];
  expect(cli(...alone)).toMatchObject({ status: 2, stderr: expect.stringContaining('--reference') });
  cliJson(...alone, '--reference', file);
  expect(tableIn(at('values.csv')).rows).toEqual([rows[0]]);
});

test('explains a model of version 1', () => {
  const [model, events] = ['model.json', 'new-events.csv'].map((name) =>
    join('test/fixtures/version-1', name),
  );
  expect(explained(model, [events]).json.scored).toBeGreaterThan(0);
});

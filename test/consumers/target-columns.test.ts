// Models of several classes and of quantiles, given a file's own columns, answer as `apply` does.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { writeEnergies } from '../support/target-toys.ts';
import { hasConsumers, runPython } from './support.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const rowsIn = (name) =>
  readFileSync(at(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(/[ ,]/));

const TARGETS = {
  classes: ['--define', 'kind=(energy > 45) + (energy > 70)', '--label', 'kind', '--multiclass', '--set'],
  quantiles: ['--target', 'energy / measured', '--set', 'loss=quantile'],
};

function expectAgreement(name, file) {
  const [header, ...rows] = rowsIn(`${name}.csv`);
  const places = header.flatMap((title, place) => (/^(score|prediction)_/.test(title) ? place : []));
  const expected = rows.flatMap((row) => places.map((place) => parseFloat(row[place])));
  const found = rowsIn(file).flatMap((row) => row.slice(0, 3).map(Number));
  expect([places.length, expected.some(Number.isNaN), expected.some(Boolean)]).toEqual([3, true, true]);
  expect(found).toEqual(expected.map((value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, 5))));
}

describe.skipIf(!hasConsumers).each(Object.keys(TARGETS))('%s', (name) => {
  let events;
  beforeAll(() => {
    events = writeEnergies(folder, { rows: 600 });
    const model = at(`${name}.json`);
    const inputs = ['--features', 'measured', 'far', '--cut', 'eta > -1', '--define', 'far=abs(eta)'];
    cliJson('train', events, ...inputs, ...TARGETS[name], 'trees=10', '--out', model);
    cliJson('apply', model, events, '--out', at(`${name}.csv`));
    for (const [format, ending] of Object.entries({ cpp: 'h', python: 'py', onnx: 'onnx' }))
      cliJson('export', model, '--format', format, '--out', at(`${name}.${ending}`));
    writeFileSync(at(`${name}.source`), events);
    runPython('run_columns.py', folder);
  });

  test.each(['py', 'onnx'])('as .%s', (ending) => expectAgreement(name, `${name}.${ending}.answers`));

  test('in g++', () => {
    const [header, ...rows] = rowsIn('showers.csv');
    const { columns } = JSON.parse(readFileSync(at(`${name}.h.columns.vectors.json`), 'utf8'));
    const cells = rows.map((row) => `{${Object.keys(columns).map((column) => row[header.indexOf(column)])}}`);
    writeFileSync(
      at('main.cpp'),
      `#include <cstdio>
      #include "${name}.h"
      const double rows[][2] = {${cells}};
      int main() {
        for (auto& row : rows) {
          const std::vector<double> own = separatrix_${name}::score_of_columns(row[0], row[1]);
          std::printf("%.17g %.17g %.17g\\n", own[0], own[1], own[2]);
        }
      }`,
    );
    execFileSync('g++', ['-std=c++11', '-Wall', '-Wextra', '-pedantic', '-Werror', 'main.cpp'], {
      cwd: folder,
    });
    writeFileSync(at('answers'), execFileSync('./a.out', { cwd: folder }));
    expectAgreement(name, 'answers');
  });
});

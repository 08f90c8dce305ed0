// Each export's own snippet is run on its own test vectors, in the real consumer.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { beforeAll, describe, expect, test } from 'vitest';
import { capOf } from '../../src-main/contract/target.ts';
import { needsEventId } from '../../src-main/contract/model/classifier.ts';
import { exportOf, formatOffers } from '../../src-main/formats/exports/index.ts';
import { discriminantMargins } from '../../src-main/models/link.ts';
import { scoreOf } from '../../src-main/statistics/scores.ts';
import { exportModels, NAMES, SENTINEL, targetModels } from '../support/export-models.ts';
import { runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';
import { hasConsumers, largestGap, numbersOf, program, runPython } from './support.ts';

const folder = scratchFolder();
const read = (name) => readFileSync(join(folder, name), 'utf8');
const write = (name, content) => writeFileSync(join(folder, name), content);
const written = [];
const ofFormat = (format) => written.filter((it) => it.format === format);

/** Trees of ROOT cannot have every name that the other consumers can. */
const TREE_NAMES = { cpp: ['p_{T}', 'b', 'c', 'd', 'Δη', 'f', 'g'], cuts: [...'abcdefg'] };

function renamed(model, features) {
  const sentinels = [{ value: SENTINEL, columns: [features[0]] }];
  return { ...model, recipe: { ...model.recipe, features, sentinels } };
}

async function add(name, model, format, extension, raw = false) {
  const file = `${name}.${extension}`;
  for (const { ending, content } of (await exportOf(model, format, file, raw)).files)
    write(file + ending, content);
  const rows = read(`${file}.vectors.csv`)
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const hasId = needsEventId(model.classifier);
  // Half of the first feature's missing values arrive as its sentinel.
  const inputs = rows.map(([first, ...rest], row) => [
    hasId ? rest[NAMES.length - 1] : 0,
    first === 'nan' && row % 2 ? SENTINEL : first,
    ...rest.slice(0, NAMES.length - 1),
  ]);
  write(`${file}.inputs`, inputs.map((row) => `${row.join(' ')}\n`).join(''));
  const expected = rows.flatMap((row) => row.slice(NAMES.length + Number(hasId)).map(Number));
  written.push({
    name,
    format,
    file,
    inputs,
    expected,
    isValue: model.target?.kind === 'values',
    column: capOf(model.target) ? 'factor' : model.target?.kind === 'values' ? 'prediction' : 'score',
    space: `separatrix_${name}`,
    id: hasId ? ', event' : '',
  });
}

function expectAgreement(cases, consumer) {
  expect(cases.length).toBeGreaterThan(0);
  // A value's gap is counted in the largest of them.
  const gaps = cases.map(
    ({ file, expected, isValue }) =>
      largestGap(numbersOf(read(`${file}.${consumer}`)), expected) /
      (isValue ? Math.max(...expected.map(Math.abs)) : 1),
  );
  console.log(`${cases[0].format} in ${consumer}: ${cases.length} models, within ${Math.max(...gaps)}`);
  cases.forEach(({ file }, index) => expect.soft(gaps[index], file).toBeLessThan(1e-5));
}

const answer = (file, consumer, score) =>
  `answer("${file}", "${consumer}", [&](const std::vector<float>& x, long long event) { (void)event; return ${score}; });`;

function inRoot(macro, cases, statement) {
  const includes = [program('in_root.h'), ...cases.map(({ file }) => join(folder, `${file}.snippet.C`))];
  const body = [`gSystem->ChangeDirectory("${folder}");`, ...cases.map(statement)];
  write(
    `${macro}.C`,
    `${includes.map((path) => `#include "${path}"\n`).join('')}void ${macro}() {\n${body.join('\n')}\n}`,
  );
  runMacro(join(folder, `${macro}.C`));
}

const treeOf = (file, format) => `treeOf("${file}", {${TREE_NAMES[format].map((name) => `"${name}"`)}})`;

describe.skipIf(!hasConsumers)('exports in their consumers', () => {
  beforeAll(async () => {
    for (const { name, model } of [...exportModels(), ...targetModels()]) {
      for (const { name: format, extension } of formatOffers(model).filter(({ refusal }) => !refusal))
        await add(name, format === 'cuts' ? renamed(model, TREE_NAMES.cuts) : model, format, extension);
      if (/^(classes_)?bdt$/.test(name)) await add(`${name}_raw`, model, 'onnx', 'onnx', true);
      if (!model.target || name.endsWith('_bdt'))
        await add(`${name}_frame`, renamed(model, TREE_NAMES.cpp), 'cpp', 'h');
    }
    runPython('run_snippets.py', folder);
  });

  test('onnxruntime', () => expectAgreement(ofFormat('onnx'), 'python'));
  test('onnxruntime given only floats, with a file for each fold', () =>
    expectAgreement(
      ofFormat('onnx').filter(({ id }) => id),
      'floats',
    ));
  test('NumPy', () => expectAgreement(ofFormat('python'), 'python'));
  test('XGBoost', () => expectAgreement(ofFormat('xgboost'), 'python'));

  test('g++', () => {
    const cases = ofFormat('cpp').filter(({ name }) => !name.endsWith('_frame'));
    const includes = [program('answer.h'), ...cases.map(({ file }) => file)].map(
      (path) => `#include "${path}"\n`,
    );
    const calls = cases.map(({ file, space, id }) => answer(file, 'g++', `${space}::predict(x.data()${id})`));
    calls.push(
      answer(
        'classes_bdt.h',
        'discriminant',
        'separatrix_classes_bdt::discriminant(separatrix_classes_bdt::predict(x.data()))',
      ),
    );
    const names = 'for (auto name : separatrix_bdt::kFeatures) std::puts(name);';
    write(
      'main.cpp',
      `#include <cstdio>\n${includes.join('')}int main() {\n${calls.join('\n')}\n${names}\n}`,
    );
    execFileSync('g++', ['-std=c++11', '-Wall', '-Wextra', '-pedantic', '-Werror', 'main.cpp'], {
      cwd: folder,
    });
    expect(execFileSync('./a.out', { cwd: folder, encoding: 'utf8' }).trim().split('\n')).toEqual(NAMES);
    expectAgreement(cases, 'g++');
  });

  test("the discriminant of several classes is the model's own, in g++ and NumPy", () => {
    const { classifier } = targetModels()[0].model;
    const { expected } = ofFormat('cpp').find(({ name }) => name === 'classes_bdt');
    const logits = [0, 1, 2].map((label) =>
      Float64Array.from(
        expected.filter((_, at) => at % 3 === label),
        Math.log,
      ),
    );
    const own = discriminantMargins(logits, classifier.discriminant).map(scoreOf);
    for (const file of ['classes_bdt.h', 'classes_bdt.py'])
      expect(largestGap(numbersOf(read(`${file}.discriminant`)), own)).toBeLessThan(1e-5);
  });

  test('RDataFrame', () => {
    const cases = ofFormat('cpp').filter(({ name }) => name.endsWith('_frame'));
    inRoot(
      'frames',
      cases,
      ({ file, space, inputs, expected, column }) =>
        `inDataFrame<${expected.length > inputs.length ? 'std::vector<double>' : 'double'}>("${file}", ${treeOf(file, 'cpp')}, with_${space}, "${column}");`,
    );
    expectAgreement(cases, 'RDataFrame');
  });

  test('TMVA::Reader', () => {
    inRoot('readers', ofFormat('tmva'), ({ file, space, id }) =>
      answer(file, 'TMVA', `${space}_tmva(x${id})`),
    );
    expectAgreement(ofFormat('tmva'), 'TMVA');
  });

  test("RBDT, which also reads XGBoost's own dump of the JSON", () => {
    const cases = ofFormat('xgboost').filter(({ name }) => !name.startsWith('quantiles'));
    const viaXgboost = `std::vector<std::string> names{${NAMES.map((_, index) => `"f${index}"`)}};
      auto dumped = TMVA::Experimental::RBDT::LoadText("bdt.json.dump", names, 1, true, 0);
      ${answer('bdt.json', 'dumped', 'dumped.Compute(x)[0]')}`;
    inRoot(
      'forests',
      cases,
      ({ file, space, id }, index) =>
        answer(file, 'RBDT', `${space}_rbdt(x${id})`) + (index ? '' : viaXgboost),
    );
    expectAgreement(cases, 'RBDT');

    const { inputs, expected } = cases.find(({ name }) => name === 'bdt');
    const whole = (_, row) => !inputs[row].includes('nan') && !inputs[row].includes(SENTINEL);
    expect(largestGap(numbersOf(read('bdt.json.dumped')).filter(whole), expected.filter(whole))).toBeLessThan(
      1e-5,
    );
  });

  test('TTree::Draw', () => {
    inRoot(
      'draws',
      ofFormat('cuts'),
      ({ file, space }) => `inDraw("${file}", ${treeOf(file, 'cuts')}, ${space}_cut);`,
    );
    expectAgreement(ofFormat('cuts'), 'Draw');
  });

  test.each(['FLOAT', 'DOUBLE'])('SQL on %s columns', async (type) => {
    const database = await (await DuckDBInstance.create()).connect();
    for (const { file, inputs } of ofFormat('cuts')) {
      const cell = (value, row) => (value === 'nan' && row % 3 === 0 ? 'NULL' : `'${value}'::${type}`);
      const rows = inputs.map(([, ...values], row) => `(${row}, ${values.map((value) => cell(value, row))})`);
      await database.run(
        `CREATE OR REPLACE TABLE events AS FROM (VALUES ${rows}) t(entry, ${TREE_NAMES.cuts})`,
      );
      const passing = (await database.runAndReadAll(read(`${file}.snippet.sql`)))
        .getRows()
        .map(([entry]) => entry);
      write(`${file}.SQL`, inputs.map((_, row) => Number(passing.includes(row))).join('\n'));
    }
    expectAgreement(ofFormat('cuts'), 'SQL');
  });
});

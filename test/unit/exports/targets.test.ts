import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelSchema } from '../../../src-main/contract/model/file.ts';
import { exportOf, formatOffers } from '../../../src-main/formats/exports/index.ts';
import { readAnyModel } from '../../../src-main/formats/imports/index.ts';
import { targetModels } from '../../support/export-models.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const models = Object.fromEntries(targetModels().map(({ name, model }) => [name, model]));
const ableFor = (name) => formatOffers(models[name]).flatMap((offer) => (offer.refusal ? [] : [offer.name]));

test.each(Object.keys(models))('%s reads back the same from each format that can be read', async (name) => {
  modelSchema.parse(models[name]);
  expect(ableFor(name).slice(0, 3)).toEqual(['onnx', 'cpp', 'python']);
  for (const format of ableFor(name).filter((it) => ['onnx', 'xgboost', 'tmva'].includes(it)))
    expect((await exportOf(models[name], format, 'model')).difference).toBeLessThan(1e-6);
});

test.each([
  ['classes_bdt', ['xgboost', 'tmva']],
  ['classes_tree', ['xgboost', 'tmva']],
  ['classes_forest', []],
  ['classes_adaboost', []],
  ['value_forest', ['xgboost', 'tmva']],
  ['value_tree', ['xgboost', 'tmva']],
  ['quantiles_bdt', ['xgboost']],
  ['factor_bdt', []],
])('%s can also be held by %j', (name, formats) => expect(ableFor(name).slice(3)).toEqual(formats));

test.each([
  ['classes_bdt', 'xgboost'],
  ['classes_bdt', 'tmva'],
  ['value_bdt', 'xgboost'],
  ['value_bdt', 'tmva'],
  ['quantiles_bdt', 'xgboost'],
])('%s keeps its target and discriminant through %s', async (name, format) => {
  writeFileSync(join(folder, 'model'), (await exportOf(models[name], format, 'model')).files[0].content);
  const { target, classifier } = (await readAnyModel(join(folder, 'model'))).model;
  expect([target, classifier.discriminant]).toEqual([
    models[name].target,
    models[name].classifier.discriminant,
  ]);
});

test('an export says what its outputs are, and gives no cut on one of several or on a value', async () => {
  const [classes, quantiles] = [
    await exportOf(models.classes_bdt, 'cpp', 'm'),
    await exportOf(models.quantiles_bdt, 'cpp', 'm'),
  ];
  expect([classes.cut, quantiles.cut]).toEqual([null, null]);
  expect(classes.notes[0]).toContain(
    'S = 1 p[1] + 0.5 p[2] and B = 2 p[0], an event is signal where S / (S + B) is at least 0.6',
  );
  expect(quantiles.files.find(({ ending }) => ending === '.vectors.csv').content).toContain(
    'plain,expected_q16,expected_q50,expected_q84\n',
  );
  await expect(exportOf(models.value_bdt, 'onnx', 'm', true)).rejects.toThrow('no raw margin');
});

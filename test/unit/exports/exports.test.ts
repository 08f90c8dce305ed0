import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportOf, formatOffers } from '../../../src-main/formats/exports/index.ts';
import { testVectors } from '../../../src-main/formats/exports/vectors.ts';
import { readAnyModel } from '../../../src-main/formats/imports/index.ts';
import { readTmva } from '../../../src-main/formats/imports/tmva/index.ts';
import { floatAbove, floatBelow, floatText, lowestReaching } from '../../../src-main/numerics/float32.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { exportModels, NAMES } from '../../support/export-models.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const models = Object.fromEntries(exportModels().map(({ name, model }) => [name, model]));
const textOf = async (model, format) => (await exportOf(model, format, 'model')).files[0].content;

function saved(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

test('a float32 is spelled exactly, and found again by bisection', () => {
  const property = fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), (value) => {
    const [found] = lowestReaching([value], (values) => values);
    return Math.fround(Number(floatText(value))) === value && found === value;
  });
  fc.assert(property, { seed: 1 });
  expect([floatBelow(1), floatAbove(1), floatBelow(0)]).toEqual([1 - 2 ** -24, 1 + 2 ** -23, -(2 ** -149)]);
});

test.each(Object.keys(models))('%s reads back the same from each format that can be read', async (name) => {
  const able = formatOffers(models[name]).flatMap((offer) => (offer.refusal ? [] : [offer.name]));
  expect(able.slice(0, 3)).toEqual(['onnx', 'cpp', 'python']);
  for (const format of able.filter((it) => ['onnx', 'xgboost', 'tmva'].includes(it)))
    expect((await exportOf(models[name], format, 'model')).difference).toBeLessThan(1e-6);
});

test('test vectors hold missing values, and a threshold with its neighbours', () => {
  const { feature, threshold } = models.tree.classifier.predictor.trees[0];
  const values = [...testVectors(models.tree).columns[feature[0]].values()];
  for (const value of [NaN, floatBelow(threshold[0]), threshold[0], floatAbove(threshold[0])])
    expect(values).toContainEqual(value);
});

test('names stay text through XGBoost and TMVA, where a second input is a formula', async () => {
  const xgboost = await readAnyModel(saved('names.json', await textOf(models.bdt, 'xgboost')));
  expect(xgboost.model.recipe.features).toEqual(NAMES);
  const { recipe } = (await readAnyModel(saved('names.xml', await textOf(models.bdt, 'tmva')))).model;
  expect(recipe.features.slice(0, NAMES.length)).toEqual(NAMES);
  expect(recipe.formulas.map(({ expression }) => expression)).toContain(
    'Alt$(masked(`p_{T}`), 3.40282347e+38)',
  );
});

test("XGBoost's words for numbers are read, but not in a name", async () => {
  const features = NAMES.with(0, 'a,NaN,Infinity]');
  const text = await textOf({ ...models.tree, recipe: { ...models.tree.recipe, features } }, 'xgboost');
  const edited = text.replace(/(?<="split_conditions":\[)[^,]*/, '-Infinity');
  const { recipe, classifier } = (await readAnyModel(saved('words.json', edited))).model;
  expect(recipe.features).toEqual(features);
  expect(classifier.predictor.trees[0].threshold[0]).toBeLessThan(-3e38);
});

test("the cut is on the consumer's scale", async () => {
  const model = { ...models.bdt, cut: 0.8 };
  expect((await exportOf(model, 'tmva', 'model.xml')).cut).toBe(0.6);
  expect((await exportOf(model, 'onnx', 'model.onnx', true)).cut).toBe(Math.fround(Math.log(4)));
});

test('a value on a cut goes low in the weights of an early ROOT', async () => {
  const text = await textOf(models.tree, 'tmva');
  const rootCut = (xml) => readTmva(xml).classifier.predictor.trees[0].threshold[0];
  expect(rootCut(text.replace('6.30/00 [400896]', '5.34/10 [336394]'))).toBe(floatAbove(rootCut(text)));
});

describe('importing refuses', () => {
  const refusal = (content) => expect(readAnyModel(saved('refused', content))).rejects;

  test('other files, and files cut short', async () => {
    await refusal('a,b\n1,2\n').toThrow(/is not a Separatrix model file, nor/);
    await refusal('<html></html>').toThrow(/not a TMVA weights file/);
    await refusal('<MethodSetup Method="MLP::net"/>').toThrow(/only BDT, Fisher/);
    for (const format of ['tmva', 'xgboost'])
      await refusal((await textOf(models.bdt, format)).slice(0, 5000)).toThrow(/damaged/);
  });

  test('entities, deep nesting and loops', async () => {
    await refusal('<!DOCTYPE a [<!ENTITY e "BDT">]><MethodSetup Method="&e;"/>').toThrow(/XML is damaged/);
    await refusal('<a>'.repeat(100_000)).toThrow(/nested/);
    const looped = (await textOf(models.bdt, 'xgboost')).replace('"left_children":[1', '"left_children":[0');
    await refusal(looped).toThrow(/do not form a tree/);
  });
});

describe('the export command', () => {
  const into = (name) => mkdirSync(join(folder, name), { recursive: true });

  test('writes the model at the path, with its vectors, card and snippet beside it', () => {
    const place = into('written');
    const { difference } = cliJson(
      'export',
      saved('mlp.json', models.mlp),
      '--format',
      'onnx',
      '--out',
      join(place, 'net'),
    );
    expect(difference).toBeLessThan(1e-6);
    expect(readdirSync(place).sort()).toEqual(['net', 'net.card.txt', 'net.snippet.py', 'net.vectors.csv']);
    expect(readFileSync(join(place, 'net.card.txt'), 'utf8')).toMatch(
      /0: "p_{T}", missing at -999[^]*Seed: 1/,
    );
  });

  test('leaves nothing behind when it refuses', () => {
    const place = into('refused-exports');
    const model = saved('svm.json', models.svm);
    for (const [format, out, message] of [
      ['tmva', join(place, 'svm.xml'), /not made of trees\. The formats onnx, cpp and python can/],
      ['pmml', join(place, 'svm.xml'), /no format "pmml"/],
      ['cpp', into('refused-exports/folder'), /it is a folder/],
      ['cpp', model, /one of the inputs/],
    ]) {
      const { status, stderr } = cli('export', model, '--format', format, '--out', out);
      expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    }
    expect(readdirSync(place)).toEqual(['folder']);
  });
});

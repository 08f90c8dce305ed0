// Models that the real TMVA and XGBoost train here, against their own readers' answers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scoreOf } from '../../src-main/statistics/scores.ts';
import { answersOf as linked } from '../../src-main/formats/exports/answers.ts';
import { readAnyModel } from '../../src-main/formats/imports/index.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { margins, outputs } from '../../src-main/models/score.ts';
import { explain } from '../../src-main/models/shapley/index.ts';
import { allRows, joined } from '../../src-main/numerics/rows.ts';
import { cliJson } from '../support/cli.ts';
import { runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';
import { gaussians } from '../support/toy-frames.ts';
import { hasConsumers, largestGap, numbersOf, program, runPython } from './support.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const weights = (name) => at(`trained/weights/peer_${name}.weights.xml`);
const answersOf = (name) => numbersOf(readFileSync(at(`${name}.txt`), 'utf8'));

const { columns, labels } = gaussians(3000, 'imports', { shifts: [2.2, -1, 0.8, 0.7] });
const [a, other, c, count] = columns.map((column) => column.values());
const b = other.map((value, row) => value + a[row] / 2);
const n = count.map((value) => Math.round(Math.abs(2 * value)));
const withGaps = [a, b.map((value, row) => (row % 5 ? value : NaN)), c, n];

async function scoresOf(path, inputs) {
  const { classifier } = (await readAnyModel(path)).model;
  return margins(classifier, memoryFrame(inputs.map((values) => memoryColumn('', values)))).map(scoreOf);
}

describe.skipIf(!hasConsumers)('imports', () => {
  beforeAll(() => {
    const rows = Array.from(
      labels,
      (label, row) => `${[a, b, c, n].map((values) => values[row])},${label}\n`,
    );
    writeFileSync(at('events.csv'), `a,b,c,n,label\n${rows.join('')}`);
    runMacro(program('train_tmva.C'), folder);
    runMacro(program('train_tmva_targets.C'), folder);
    runPython('train_xgboost.py', folder);
  });

  const purities = ['purity', 'real'];
  const transformed = [
    'normalised',
    'decorrelated',
    'principal',
    'gaussian',
    'uniform',
    'chained',
    'of_signal',
    'of_some',
  ];
  test.each([
    'ada',
    'grad',
    'bagging',
    'pruned',
    'preselected',
    'preselected_grad',
    ...purities,
    ...transformed,
  ])('TMVA %s', async (name) => {
    const inputs = [a, a.map((value, row) => value + b[row]), c.map((value) => 2 * Math.abs(value)), n];
    const expected = answersOf(name).map((response) =>
      purities.includes(name) ? response : (response + 1) / 2,
    );
    const found = await scoresOf(weights(name), inputs);
    expect(expected.filter((score, row) => !(Math.abs(found[row] - score) < 1e-5)).length).toBe(0);
  });

  test("TMVA's expressions are computed from the columns", () => {
    expect(cliJson('import', weights('grad'), '--out', at('model.json')).features).toEqual([
      'a',
      'a+b',
      'abs(c)*2',
      'n',
    ]);
    cliJson('apply', at('model.json'), at('events.csv'), '--out', at('scores.csv'));
    const responses = numbersOf(readFileSync(at('scores.csv'), 'utf8').replace('score', '')).map(
      (score) => 2 * score - 1,
    );
    expect(largestGap(responses, answersOf('grad'))).toBeLessThan(1e-5);
    const { auc, notes } = cliJson('evaluate', weights('ada'), at('events.csv'), '--label', 'label');
    expect(auc).toBeGreaterThan(0.9);
    expect(notes.join()).toMatch(/test events/);
  });

  const classes = (...names) => ({ kind: 'classes', names });
  const value = (expression, quantiles?) => ({ kind: 'values', expression, quantiles });
  test.each([
    ['TMVA', 'three', classes('low', 'Signal', 'high')],
    ['TMVA', 'three_normalised', classes('low', 'Signal', 'high')],
    ['TMVA', 'value', value('50+a*c')],
    ['TMVA', 'value_normalised', value('50+a*c')],
    ['TMVA', 'value_bagged', value('50+a*c')],
    ['XGBoost', 'classes', classes('0', '1', '2')],
    ['XGBoost', 'classes_parallel', classes('0', '1', '2')],
    ['XGBoost', 'squared', value('target')],
    ['XGBoost', 'absolute', value('target')],
    ['XGBoost', 'quantiles', value('target', [0.16, 0.5, 0.84])],
  ])('%s %s has its target and its answers', async (source, name, target) => {
    const [path, inputs] = source === 'TMVA' ? [weights(name), [a, b, c]] : [at(`${name}.json`), withGaps];
    const { model } = await readAnyModel(path);
    expect(model.target).toEqual(target);
    const found = linked(
      model,
      outputs(model.classifier, memoryFrame(inputs.map((values) => memoryColumn('', values)))),
    );
    // The values are about 50.
    expect(largestGap(joined(Float64Array, found), answersOf(name))).toBeLessThan(
      target.names ? 1e-5 : 50e-5,
    );
  });

  test('a median of trees is refused', () =>
    expect(readAnyModel(weights('value_median'))).rejects.toThrow(/BoostType=Grad/));

  test('Fisher cuts are refused', () =>
    expect(readAnyModel(weights('fisher'))).rejects.toThrow(/UseFisherCuts/));

  test.each(['logistic', 'exact', 'parallel', 'dart', 'logitraw', 'softprob', 'stopped'])(
    'XGBoost %s',
    async (name) => {
      expect(largestGap(await scoresOf(at(`${name}.json`), withGaps), answersOf(name))).toBeLessThan(1e-5);
    },
  );

  test.each(['logistic', 'exact', 'parallel', 'dart', 'logitraw', 'softprob'])(
    "XGBoost %s has XGBoost's Shapley values",
    async (name) => {
      const { classifier } = (await readAnyModel(at(`${name}.json`))).model;
      const frame = memoryFrame(withGaps.map((values) => memoryColumn('', values)));
      const { base, values } = explain(classifier, frame, allRows(frame.rowCount));
      expect(largestGap(joined(Float64Array, [...values, base]), answersOf(`${name}.shapley`))).toBeLessThan(
        1e-5,
      );
    },
  );
});

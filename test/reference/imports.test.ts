// Imported models against the predictions and Shapley values of the libraries that trained them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sentinelsOf } from '../../src-main/expressions/recipe.ts';
import { readAnyModel } from '../../src-main/formats/imports/index.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { outputs } from '../../src-main/models/score.ts';
import { explain } from '../../src-main/models/shapley/index.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { largestGap } from '../consumers/support.ts';
import { cliJson } from '../support/cli.ts';
import { hasPeers, python } from '../support/peers.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder();

const TRAIN = `
import lightgbm, numpy as np, xgboost
random = np.random.default_rng(1)
x = random.normal(size=(1500, 4)).astype('f4')
x[:, 3] = random.integers(-1, 3, len(x))
x[random.random(len(x)) < 0.2, 0] = np.nan
x[random.random(len(x)) < 0.2, 1] = 0
y = (np.nan_to_num(x[:, 0], nan=1) + (x[:, 1] == 0) + x[:, 2] * x[:, 3] + random.normal(size=len(x)) > 0.5).astype(int)
fresh = x[:400].copy()
fresh[random.random(fresh.shape) < 0.1] = np.nan
fresh[random.random(fresh.shape) < 0.1] = 0
answer = {'columns': [[None if np.isnan(v) else float(v) for v in column] for column in fresh.T], 'models': {}}
def note(name, margins, shapley=None):
    answer['models'][name] = {'margins': margins.tolist(), 'shapley': None if shapley is None else shapley.T.ravel().tolist()}
for name, settings in {
    'binary': {}, 'zero': {'zero_as_missing': True}, 'unused': {'use_missing': False}, 'sigmoid': {'sigmoid': 0.7},
    'entropy': {'objective': 'cross_entropy'}, 'dart': {'boosting': 'dart'}, 'stump': {'min_data_in_leaf': 5000},
    'forest': {'boosting': 'rf', 'bagging_fraction': 0.6, 'bagging_freq': 1}, 'two': {'objective': 'multiclass', 'num_class': 2},
    'three': {'objective': 'multiclass', 'num_class': 3}, 'linear': {'linear_tree': True}, 'regression': {'objective': 'l2'},
    'huber': {'objective': 'huber'}, 'poisson': {'objective': 'poisson'}, 'categorical': {},
}.items():
    events = lightgbm.Dataset(x, y, categorical_feature=[3] if name == 'categorical' else [])
    model = lightgbm.train({'objective': 'binary', 'verbose': -1, 'num_threads': 1, **settings}, events, 15)
    model.save_model(f'{given}/{name}')
    if name in ['linear', 'poisson', 'categorical']: continue
    if name in ['three', 'regression', 'huber']:
        note(name, model.predict(fresh, raw_score=True).T.ravel())
        continue
    score = model.predict(fresh).reshape(len(fresh), -1)[:, -1]
    note(name, np.log(score / (1 - score)), model.predict(fresh, pred_contrib=True) if name in ['binary', 'zero', 'dart'] else None)
for name, settings in {'trees.ubj': {}, 'dart.ubj': {'booster': 'dart', 'rate_drop': 0.3}}.items():
    model = xgboost.train({'objective': 'binary:logistic', 'nthread': 1, **settings}, xgboost.DMatrix(x, y), 15)
    model.save_model(f'{given}/{name}')
    note(name, model.predict(xgboost.DMatrix(fresh), output_margin=True), model.predict(xgboost.DMatrix(fresh), pred_contribs=True))`;

describe.skipIf(!hasPeers)("LightGBM's text and XGBoost's binary models", () => {
  if (!hasPeers) return;
  const { columns, models } = python(TRAIN, folder);

  test.each(Object.entries(models))(
    '%s scores and explains as its own library does',
    async (name, theirs) => {
      const { recipe, classifier } = (await readAnyModel(join(folder, name))).model;
      const frame = memoryFrame(
        recipe.features.map((feature, at) => {
          const missing = [null, ...sentinelsOf(recipe, feature)];
          return memoryColumn(
            feature,
            Float32Array.from(columns[at], (value) => (missing.includes(value) ? NaN : value)),
          );
        }),
      );
      expect(
        largestGap(
          outputs(classifier, frame).flatMap((own) => [...own]),
          theirs.margins,
        ),
      ).toBeLessThan(1e-5);
      if (!theirs.shapley) return;
      const { base, values } = explain(classifier, frame, allRows(frame.rowCount));
      expect(
        largestGap(
          [...values, base].flatMap((column) => [...column]),
          theirs.shapley,
        ),
      ).toBeLessThan(1e-5);
    },
  );

  test('zero is still missing after import and apply, under other names and line ends', () => {
    const [given, model, events, out] = ['crlf.txt', 'model.json', 'events.csv', 'scores.csv'].map((name) =>
      join(folder, name),
    );
    writeFileSync(given, readFileSync(join(folder, 'zero'), 'utf8').replaceAll('\n', '\r\n'));
    writeFileSync(
      events,
      ['a,b,c,d', ...columns[0].map((_, row) => columns.map((it) => it[row] ?? 'nan').join())].join('\n'),
    );
    cliJson('import', given, '--out', model, '--features', 'a', 'b', 'c', 'd');
    cliJson('apply', model, events, '--raw', '--out', out);
    const scores = readFileSync(out, 'utf8').trim().split('\n').slice(1).map(Number);
    expect(largestGap(scores, models.zero.margins)).toBeLessThan(1e-5);
  });

  test.each([
    ['linear', /linear models/],
    ['poisson', /objective, poisson/],
    ['categorical', /categorical splits/],
  ])('%s is refused', (name, reason) => expect(readAnyModel(join(folder, name))).rejects.toThrow(reason));

  test.each(['binary', 'trees.ubj'])('half of %s is refused', async (name) => {
    const bytes = readFileSync(join(folder, name));
    writeFileSync(join(folder, 'half'), bytes.subarray(0, bytes.length / 2));
    await expect(readAnyModel(join(folder, 'half'))).rejects.toThrow(/damaged/);
  });
});

// The Shapley values of our own trees, against XGBoost's of their export.
import { expect, test } from 'vitest';
import { exportOf } from '../../src-main/formats/exports/index.ts';
import { explain } from '../../src-main/models/shapley/index.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { largestGap } from '../consumers/support.ts';
import { hasPeers, python } from '../support/peers.ts';
import { changeColumn, fit, gaussians, modelOf } from '../support/toy-frames.ts';

const CONTRIBUTIONS = `
import numpy as np, xgboost
events = xgboost.DMatrix(np.array(given["columns"], np.float32).T)
boosters = [xgboost.Booster(model_file=bytearray(text, "utf8")) for text in given["models"]]
answer = [booster.predict(events, pred_contribs=True).T.ravel().tolist() for booster in boosters]`;

test.skipIf(!hasPeers)(
  "exported trees have XGBoost's values, with missing values and signed weights",
  async () => {
    const plain = gaussians(3000, 'exported', { shifts: [1.5, -1, 0.6, 0.3, 0, 0.2] });
    const frame = {
      ...changeColumn(plain, 1, (value, row) => (row % 7 ? value : NaN)),
      weights: plain.weights.map(
        (_, row) => (row % 11 ? 1 + (row % 5) : -2) * (plain.labels[row] ? 1e-3 : 1),
      ),
    };
    const classifiers = [
      ['bdt', { trees: 100, patience: 0 }],
      ['bdt', { trees: 20, depth: 12, patience: 0 }],
      ['bdt', { trees: 20, impute: 'flagged', scaling: 'standardise' }],
      ['bdt', { trees: 20, ensemble: 'cv', members: 2 }],
      ['adaboost', { trees: 20 }],
      ['tree', {}],
    ].map(([learner, settings]) => fit(learner, frame, settings).classifier);
    const exports = await Promise.all(
      classifiers.map((it) => exportOf(modelOf(it, frame), 'xgboost', 'model.json')),
    );
    const rows = allRows(300);
    const expected = python(CONTRIBUTIONS, {
      columns: frame.columns.map((column) => [...column.values().subarray(0, rows.length)]),
      models: exports.map(({ files }) => files[0].content),
    });
    classifiers.forEach((classifier, index) => {
      const { base, values } = explain(classifier, frame, rows);
      expect(
        largestGap(
          [...values, base].flatMap((column) => [...column]),
          expected[index],
        ),
      ).toBeLessThan(1e-5);
    });
  },
);

import { max, mean } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { treeMargins } from '../../../src-main/models/trees.ts';
import { splitFolds } from '../../../src-main/frames/folds.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import {
  darkMatter,
  higgs,
  magic,
  sixteenVariables,
  spambase,
  threeVariables,
} from '../../support/public-frames.ts';
import { hasRealData } from '../../support/real-data.ts';
import { aucOf, fit } from './toy.ts';

const accuracyOf = (model, frame, rows) =>
  mean(treeMargins(model, frame, rows), (margin, position) =>
    Number(+(margin >= 0) === frame.labels[rows[position]]),
  );

const overFolds = (frame, measure) => mean(splitFolds(frame, allRows(frame.rowCount), 5, 1), measure);
const crossValidated = (learner, frame, measure = aucOf) =>
  overFolds(frame, ({ train, heldOut }) =>
    measure(fit(learner, frame, {}, { rows: train }).model, frame, heldOut),
  );

describe.skipIf(!hasRealData)('on public data, with default settings', () => {
  test("the BDT is within 0.002 of the better of XGBoost's and LightGBM's defaults", async () => {
    const { train, test } = await higgs();
    expect(aucOf(fit('bdt', train).model, test)).toBeGreaterThan(0.8013 - 0.002);
    expect(crossValidated('bdt', magic())).toBeGreaterThan(0.9367 - 0.002);
    expect(crossValidated('bdt', sixteenVariables())).toBeGreaterThan(0.9545 - 0.002);
    expect(crossValidated('bdt', spambase(), accuracyOf)).toBeGreaterThan(0.9533 - 0.005);
  });

  test('the BDT keeps 88% of the three-variable signal at 1% of its background', () => {
    const { train, test } = threeVariables();
    const margins = treeMargins(fit('bdt', train).model, test);
    const [background, signal] = [0, 1].map((label) =>
      margins.filter((_, row) => test.labels[row] === label),
    );
    const cut = background.sort().at(-1 - background.length / 100);
    expect(mean(signal, (margin) => Number(margin > cut))).toBeGreaterThan(0.88);
  });

  test.each([
    ['adaboost', 0.7878, 0.9166, 0.9472],
    ['forest', 0.7931, 0.9362, 0.9528],
    ['tree', 0.738, 0.8851, 0.9011],
  ])("%s is within 0.005 of scikit-learn's", async (learner, onHiggs, onMagic, onSpambase) => {
    const { train, test } = await higgs();
    expect(aucOf(fit(learner, train).model, test)).toBeGreaterThan(onHiggs - 0.005);
    expect(crossValidated(learner, magic())).toBeGreaterThan(onMagic - 0.005);
    expect(crossValidated(learner, spambase(), accuracyOf)).toBeGreaterThan(onSpambase - 0.005);
  });
});

test.skipIf(!hasRealData)(
  '1,000 rounds with negative weights stay bounded, and as good as with their sizes',
  () => {
    const frame = darkMatter();
    const aucWith = (weights) =>
      overFolds(frame, ({ train, heldOut }) => {
        const { model } = fit(
          'bdt',
          { ...frame, weights },
          { trees: 1000, rate: 0.1, patience: 0 },
          { rows: train },
        );
        expect(max(treeMargins(model, frame), Math.abs)).toBeLessThan(30);
        return aucOf(model, frame, heldOut);
      });
    expect(Math.abs(aucWith(frame.weights) - aucWith(frame.weights.map(Math.abs)))).toBeLessThan(0.01);
  },
);

import { max, mean } from 'd3-array';
import { describe, expect, test } from 'vitest';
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
import { aucOf, fit, treeMargins } from './toy.ts';

const accuracyOf = (model, frame, rows) =>
  mean(treeMargins(model, frame, rows), (margin, position) =>
    Number(+(margin >= 0) === frame.labels[rows[position]]),
  );

const overFolds = (frame, measure) => mean(splitFolds(frame, allRows(frame.rowCount), 5, 1), measure);
const crossValidated = (learner, frame, measure = aucOf) =>
  overFolds(frame, ({ train, heldOut }) =>
    measure(fit(learner, frame, {}, { rows: train }).model, frame, heldOut),
  );

async function aucOnHiggs(learner) {
  const { train, test } = await higgs();
  return aucOf(fit(learner, train).model, test);
}

function efficiencyOnThreeVariables(learner) {
  const { train, test } = threeVariables();
  const margins = treeMargins(fit(learner, train).model, test);
  const [background, signal] = [0, 1].map((label) => margins.filter((_, row) => test.labels[row] === label));
  const cut = background.sort().at(-1 - background.length / 100);
  return mean(signal, (margin) => Number(margin > cut));
}

// Each bound is our own figure, rounded down. The peers' figures are only for the reader: for the BDT they are XGBoost's and
// LightGBM's with their defaults, and otherwise scikit-learn's. As for the peers, no copies of events are removed or kept together.
describe.skipIf(!hasRealData).each([
  [
    'the test AUC on HIGGS',
    aucOnHiggs,
    [
      ['bdt', 0.802, 'peers reach 0.7864 and 0.8013'],
      ['adaboost', 0.797, 'its peer reaches 0.7878'],
      ['forest', 0.796, 'its peer reaches 0.7931'],
      ['tree', 0.741, 'its peer reaches 0.7380'],
    ],
  ],
  [
    'the five-fold AUC on MAGIC',
    (learner) => crossValidated(learner, magic()),
    [
      ['bdt', 0.938, 'peers reach 0.9336 and 0.9367'],
      ['adaboost', 0.934, 'its peer reaches 0.9166'],
      ['forest', 0.935, 'it trails its peer, at 0.9362'],
      ['tree', 0.886, 'its peer reaches 0.8851'],
    ],
  ],
  [
    'the five-fold accuracy on Spambase',
    (learner) => crossValidated(learner, spambase(), accuracyOf),
    [
      ['bdt', 0.954, "it beats XGBoost's 0.9533 and trails LightGBM's 0.9594"],
      ['adaboost', 0.956, 'its peer reaches 0.9472'],
      ['forest', 0.953, 'its peer reaches 0.9528'],
      ['tree', 0.908, 'its peer reaches 0.9011'],
    ],
  ],
  [
    'the five-fold AUC on the 16-variable exercise',
    (learner) => crossValidated(learner, sixteenVariables()),
    [['bdt', 0.955, 'peers reach 0.9517 and 0.9545']],
  ],
  [
    'the test efficiency at one per cent background on the 3-variable exercise',
    efficiencyOnThreeVariables,
    [['bdt', 0.995, 'peers reach 0.9905 and 0.9680']],
  ],
])('with default settings, %s', (_, measure, bounds) => {
  test.each(bounds)('of %s is above %f (%s)', async (learner, bound) => {
    expect(await measure(learner)).toBeGreaterThan(bound);
  });
});

test.skipIf(!hasRealData)(
  "1,000 rounds with negative weights keep margins under 30, and the AUC within 0.01 of that with the weights' sizes",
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

import { expect, test } from 'vitest';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { eventsBench } from '../../support/events.ts';

const { engine, analysis, csv, edit, load } = eventsBench();
const random = randomStream(1, 'alternatives');
const noise = () => random() + random() + random();
const sample = (name, rows, [x, y], weight) =>
  csv(rows, () => ({ x: noise() + x, y: noise() + y, weight }), `${name}.csv`);
// Only y tells the heavy signal from the background, and its yield is a millionth of the light one's.
const files = [
  ...['--signal', sample('light', 600, [1, 0], 1), sample('heavy', 600, [0, 1], 1e-6)],
  ...['--background', sample('other', 1200, [0, 0], 1), '--weight', 'weight'],
];
const result = async (kind, options = {}) => (await engine.runs.complete(kind, options)).result;

/** The share of the heavy signal that scores over a half, less that of the background. */
function heavyLead({ cuts: { margins, samples } }) {
  const passing = (name) => {
    const { rows } = samples.find((sample) => sample.name === name);
    return rows[margins.findLastIndex((margin) => margin >= 0)] / rows.at(-1);
  };
  return passing('heavy') - passing('other');
}

test.each(['fisher', 'bdt'])('%s learns each alternative signal, whatever its yield', async (learner) => {
  await load(...files);
  expect(heavyLead((await result('train', { learner })).test)).toBeGreaterThan(0.4);
  expect(heavyLead((await result('crossValidate', { learner, folds: 2 })).outOfFold)).toBeGreaterThan(0.4);
  await edit({ settings: { [learner]: { signals: 'physical' } } });
  expect(heavyLead((await result('train', { learner })).test)).toBeLessThan(0.15);
});

test('the yields stay physical, and signals that are summed train by them', async () => {
  await load(...files);
  const { cuts } = (await result('train', { learner: 'fisher' })).test;
  const heavy = cuts.samples.find(({ name }) => name === 'heavy');
  expect(heavy.weight.at(-1) * heavy.scale).toBeCloseTo(600e-6, 9);
  await edit({ evaluation: { ...analysis().evaluation, sumSignals: true } });
  expect(heavyLead((await result('train', { learner: 'fisher' })).test)).toBeLessThan(0.15);
});

test('the ranking and the selectors value what tells either signal apart', async () => {
  await load(...files);
  const [first, second] = (await result('rank')).features;
  expect(second.score).toBeGreaterThan(first.score / 2);
  expect((await result('select', { selector: 'cfs' })).selected.toSorted()).toEqual(['x', 'y']);
});

test('cross-validation and tuning score a setting alike, and no yield changes that score', async () => {
  await load(...files);
  const { auc } = await result('crossValidate', { learner: 'fisher', folds: 3 });
  const { best } = await result('tune', {
    learner: 'fisher',
    search: 'grid',
    over: { scaling: { values: ['standardise'] } },
  });
  expect(best.auc).toBeCloseTo(auc.mean, 6);
  await load(...files, '--scale', 'heavy=1e9');
  expect((await result('crossValidate', { learner: 'fisher', folds: 3 })).auc.mean).toBeCloseTo(auc.mean, 6);
});

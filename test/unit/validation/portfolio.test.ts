import { mean, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { MAX_MODELS, standingOf, triedOf } from '../../../src-main/contract/runs/portfolio.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { auc } from '../../../src-main/metrics/auc.ts';
import { scoredEvents } from '../../../src-main/metrics/scored.ts';
import { margins } from '../../../src-main/models/score.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { planOf } from '../../../src-main/validation/portfolio/plan.ts';
import { searchPortfolio } from '../../../src-main/validation/portfolio/search.ts';
import { weigh } from '../../../src-main/learners/designs/weighing.ts';
import { gaussians } from '../../support/toy-frames.ts';

const frame = gaussians(600, 'portfolio');
const fitted = (design, events = frame) =>
  fitDesign(design, events, allRows(events.rowCount), { seed: 1, report() {} });

function searched(limits) {
  const kept = new Map();
  const keep = (member, fold, { classifier }) => kept.set(`${member} ${fold}`, classifier);
  const context = { seed: 1, training: frame, report() {}, keep };
  const points = searchPortfolio(frame, { shared: {}, ...limits }, context);
  return { kept, standing: standingOf(points), tried: triedOf(points) };
}

test('weighing finds the mixture that gives the true log-odds, and leaves out a model of noise', () => {
  const random = randomStream(1, 'weighing');
  const draw = () => new Float64Array(20_000).map(() => 8 * random() - 4);
  const pool = range(3).map(() => ({ margins: draw() }));
  const odds = pool[0].margins.map((margin, row) => Math.exp(0.7 * margin + 0.3 * pool[1].margins[row]));
  const labels = Uint8Array.from(odds, (own) => Number(random() < own / (1 + own)));
  const { weights } = weigh({ labels, weights: odds.map(() => 1) }, pool);
  expect(pool.map((model) => weights.get(model))).toEqual([0.7, 0.3, undefined]);
});

test.each([
  ['of four models', { seconds: 3600, trials: 4 }, 4],
  ['that has too few events for more', { seconds: 3600, trials: MAX_MODELS }, 11 + 300 / 20],
  ['that is late from the start', { seconds: 0, trials: MAX_MODELS }, 1],
])('the design of a search %s gives its fits and its AUC again', (_, limits, count) => {
  const { kept, standing, tried } = searched(limits);
  expect(tried).toHaveLength(count);
  const { classifier, outOfFold } = fitted(standing.design);
  expect(classifier.predictor.members.map((member) => member.classifier)).toEqual(
    standing.design.members.flatMap(({ seed, fits }) =>
      range(fits).map((fold) => kept.get(`${seed} ${fold}`)),
    ),
  );
  expect(auc(scoredEvents(frame, outOfFold.margins, outOfFold.rows))).toBeCloseTo(standing.auc.value, 12);
});

test('a search judges on more folds where one class is rare, and thins the events where time is short', () => {
  const size = { rows: 1e6, features: 28 };
  expect(planOf(size, 3600, 500_000)).toEqual({ folds: 16, judgedFolds: 1 });
  expect(planOf(size, 3600, 2000)).toEqual({ folds: 5, judgedFolds: 5 });
  expect(planOf(size, 5, 500_000).events).toBeLessThan(size.rows / 2);
});

describe('a blend', () => {
  const features = frame.columns.map(({ name }) => name);
  const blend = {
    kind: 'blend',
    folds: 4,
    members: [
      { weight: 0.75, fits: 3, seed: 0 },
      { weight: 0.25, fits: 2, seed: 1 },
    ],
    children: [
      { kind: 'learner', learner: 'tree', settings: { depth: 20, leaf: 1 }, features },
      { kind: 'learner', learner: 'fisher', settings: {}, features },
    ],
  };

  test("scores by the weighted means of its members' folds", () => {
    const { classifier } = fitted(blend);
    const folds = classifier.predictor.members.map((member) => margins(member.classifier, frame));
    const byMember = [folds.slice(0, 3), folds.slice(3)];
    margins(classifier, frame).forEach((margin, row) => {
      const twin = sum(byMember, (own, index) => blend.members[index].weight * mean(own, (it) => it[row]));
      expect(margin).toBeCloseTo(twin, 9);
    });
  });

  test('has out-of-fold scores, on the folds that all members left out, which cannot learn noise', () => {
    const noise = gaussians(2000, 'noise', { shifts: [0, 0, 0] });
    const { classifier, outOfFold } = fitted(blend, noise);
    expect(outOfFold.rows).toHaveLength(1000);
    expect(auc(scoredEvents(noise, margins(classifier, noise)))).toBeGreaterThan(0.75);
    expect(auc(scoredEvents(noise, outOfFold.margins, outOfFold.rows))).toBeCloseTo(0.5, 1);
  });

  test.each([
    [{ folds: 2 }, /no more fits than there are folds/],
    [{ members: blend.members.slice(1) }, /a member for each child/],
    [{ members: undefined }, /The blend/],
  ])('with %j is refused', (change, message) => {
    expect(() => fitted({ ...blend, ...change })).toThrow(message);
  });
});

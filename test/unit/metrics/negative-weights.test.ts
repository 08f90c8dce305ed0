import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calibration, reportAt } from '../../../src-main/statistics/cuts.ts';
import { outcomeAt } from '../../../src-main/statistics/significance.ts';
import { hypotheses } from '../../../src-main/statistics/yields.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const events = (name, weightOf, seed = 1) =>
  writeEvents(
    join(folder, `${name}.csv`),
    600,
    (draw) => {
      const event = twoGaussians(draw);
      return { ...event, weight: weightOf(event, draw) };
    },
    seed,
  );
const warnings = async (engine) =>
  (await engine.api.dataFindings({}))
    .filter(({ kind, handled }) => kind === 'weights' && !handled)
    .map(({ message }) => message);

test('large negative weights at the wrong end of the score leave every share within 0 and 1', async () => {
  const engine = await engineWith(
    events('wrong-end', ({ a, b, label }) => ((label ? b - a > 0 : a - b > 2) ? -3 : 1)),
  );
  await engine.api.edit({ edit: { learner: 'fisher', weight: 'weight', features: ['a', 'b'] } });
  const { result } = await engine.runs.complete('train', {});
  for (const performance of [result.train, result.test]) {
    const { cuts, balancedAccuracy, averagePrecision, efficiencies, band } = performance;
    const [hypothesis] = hypotheses(cuts, engine.state.analysis.evaluation);
    expect(Math.min(...cuts.background.weight)).toBeLessThan(0);
    expect(Math.max(...cuts.signal.weight)).toBeGreaterThan(cuts.signal.weight.at(-1));
    const outcomes = cuts.margins.map((_, index) => outcomeAt(hypothesis, index, 0));
    const reports = cuts.margins.map((_, index) => reportAt(hypothesis, index, 'weight'));
    const shares = [
      ...[balancedAccuracy, averagePrecision, ...band.low, ...band.high],
      ...efficiencies.map(({ efficiency }) => efficiency),
      ...calibration(performance).flatMap(({ score, value }) => [score, value]),
      ...outcomes.flatMap((at) => [
        at.signalEfficiency.value,
        at.backgroundEfficiency.value,
        at.purity,
        at.balancedAccuracy,
      ]),
      ...reports.flatMap(({ accuracy, signal }) => [accuracy, signal.precision, signal.recall, signal.f1]),
    ];
    expect(shares.filter((share) => !(share >= 0 && share <= 1))).toEqual([]);
    expect(Math.min(...outcomes.flatMap(({ signal, background }) => [signal.value, background.value]))).toBe(
      0,
    );
  }
});

test.each([
  [0, 'all have a weight of 0'],
  [-1, 'have weights that sum to -'],
])('weights that are all %i raise a finding, and stop training', async (weight, message) => {
  const engine = await engineWith(events('constant', () => weight));
  await engine.api.edit({ edit: { weight: 'weight' } });
  expect(await warnings(engine)).toEqual(Array(2).fill(expect.stringContaining(message)));
  await expect(async () => engine.runs.complete('train', {})).rejects.toThrow('must sum to more than 0');
});

test('a sample whose sum is negative is named, though its class has a positive one', async () => {
  const engine = await engineWith(
    events('most', () => 1),
    events('subtracted', ({ label }) => (label ? 1 : -0.1), 2),
  );
  expect(await warnings(engine)).toEqual([
    expect.stringMatching(/^The background events of "subtracted" have weights that sum to -/),
  ]);
});

test('a class whose held-out weights cancel is named', async () => {
  const engine = await engineWith(events('cancelling', ({ label, noise }) => (label && noise > 1 ? -1 : 1)));
  await engine.api.edit({ edit: { weight: 'weight', split: { kind: 'expression', test: 'noise > 0.8' } } });
  expect(await warnings(engine)).toEqual([expect.stringMatching(/signal events .* those held out sum to -/)]);
});

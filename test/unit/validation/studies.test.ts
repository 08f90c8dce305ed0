import { join } from 'node:path';
import { mean, range } from 'd3-array';
import { randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { scoreOf } from '../../../src-main/statistics/scores.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { BAND_RATES, efficienciesAt } from '../../../src-main/metrics/roc.ts';
import { rankEvents } from '../../../src-main/metrics/scored.ts';
import { normalCdf } from '../../../src-main/numerics/tails.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { scoreRows } from '../../support/scored.ts';
import { refitBand } from '../../../src-main/validation/curves.ts';
import { designOf } from '../../../src-main/contract/design.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

// The true log-odds of these events are a - b - 1, which logistic regression finds.
const file = writeEvents(join(scratchFolder(), 'events.csv'), 20_000, twoGaussians);
const study = (kind, ...words) => cliJson('study', kind, file, ...words)[kind];

function moons(count, seed) {
  const uniform = randomStream(seed, 'moons');
  const noise = randomNormal.source(uniform)(0, 0.3);
  const labels = Uint8Array.from(range(count), (row) => row % 2);
  const angles = range(count).map(() => Math.PI * uniform());
  const axis = (name, at) =>
    memoryColumn(
      name,
      Float32Array.from(angles, (angle, row) => at(angle, labels[row]) + noise()),
    );
  const x = axis('x', (angle, label) => (label ? 1 - Math.cos(angle) : Math.cos(angle)));
  const y = axis('y', (angle, label) => (label ? 0.5 - Math.sin(angle) : Math.sin(angle)));
  return memoryFrame([x, y], { labels });
}

test("the band from refits covers a forest's curve on fresh events", () => {
  const design = designOf({ learner: 'forest', settings: { trees: 50 } });
  const fresh = moons(40_000, 99);
  const coverage = mean(range(10), (seed) => {
    const frame = moons(1000, seed);
    const context = { seed, report: () => undefined };
    const truth = efficienciesAt(
      rankEvents(
        scoreRows(fitDesign(design, frame, allRows(1000), context).classifier, fresh, allRows(40_000)),
      ),
      BAND_RATES,
    );
    const { low, high } = refitBand(design, frame, 40, context).band;
    return mean(truth, (efficiency, point) => Number(low[point] <= efficiency && efficiency <= high[point]));
  });
  expect(coverage).toBeGreaterThan(0.9);
});

test('efficiency against a feature follows the known curve', () => {
  const { low, high, signal, background } = study(
    'efficiencyCurve',
    '--model',
    'logistic',
    '--option',
    'column=a',
    'cut=0.5',
  );
  for (const bin of [6, 9, 12]) {
    const a = low + ((high - low) * (bin + 0.5)) / 20;
    expect(Math.abs(signal[bin].value - normalCdf(a))).toBeLessThan(4 * signal[bin].error + 0.02);
    expect(Math.abs(background[bin].value - normalCdf(a - 1))).toBeLessThan(4 * background[bin].error + 0.02);
  }
});

test('decision regions are the known scores, and noise has a flat partial dependence', () => {
  const { axes, scores } = study('dependence', '--model', 'logistic', '--option', 'features=["b","a"]');
  const known = axes[1].values.flatMap((a) => axes[0].values.map((b) => scoreOf(a - b - 1)));
  expect(Math.max(...known.map((score, point) => Math.abs(score - scores[point])))).toBeLessThan(0.04);
  const flat = study('dependence', '--model', 'logistic', '--option', 'features=["noise"]').scores;
  expect(Math.max(...flat) - Math.min(...flat)).toBeLessThan(0.05);
});

test('a learning curve closes the gap between training and validation', () => {
  const steps = study('learningCurve', '--set', 'trees=60', 'patience=0');
  const gap = ({ train, validation }) => train.mean - validation.mean;
  expect(steps.at(-1).x / steps[0].x).toBeCloseTo(64, -1);
  expect(gap(steps[0])).toBeGreaterThan(3 * gap(steps.at(-1)));
});

test('a validation curve over depth shows overtraining', () => {
  const [shallow, deep] = study(
    'settingCurve',
    '--set',
    'trees=100',
    'patience=0',
    'rate=0.2',
    '--option',
    'setting=depth',
    'axis={"values":[1,10]}',
  );
  expect(deep.train.mean).toBeGreaterThan(shallow.train.mean + 0.05);
  expect(deep.validation.mean).toBeLessThan(shallow.validation.mean - 0.01);
});

test('two models are compared on the same events, or not at all', async () => {
  const engine = await engineWith(file);
  const trained = async (edit) => {
    await engine.api.edit({ edit });
    return engine.runs.complete('train', { learner: 'logistic' });
  };
  const [both, one, reseeded] = [
    await trained({}),
    await trained({ chosen: ['a'] }),
    await trained({ seed: 5 }),
  ];
  const { result } = await engine.runs.complete('compareModels', { model: both.id, other: one.id });
  expect(result.difference.value).toBeCloseTo(both.result.test.auc - one.result.test.auc, 12);
  expect(result.p).toBeLessThan(1e-10);
  await expect(engine.runs.complete('compareModels', { model: one.id, other: reseeded.id })).rejects.toThrow(
    /different events/,
  );
});

test('a cut for an efficiency is chosen out of fold, and holds on the test events', () => {
  const { cut } = cliJson(
    'train',
    file,
    '--set',
    'depth=10',
    'trees=60',
    'rate=0.3',
    'patience=0',
    '--cut-at',
    'efficiency=0.8',
  );
  expect(cut.reason).toMatch(/out-of-fold/);
  expect(Math.abs(cut.signals[0].signalEfficiency.value - 0.8)).toBeLessThan(0.03);
});

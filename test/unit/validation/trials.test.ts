import { deviation, mean, range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { designOf } from '../../../src-main/contract/design.ts';
import { bestTrial, rankedTrials, tune } from '../../../src-main/contract/runs/tune.ts';
import { resolveSettings } from '../../../src-main/contract/settings.ts';
import { modelApi } from '../../../src-main/engine/models.ts';
import { compareSets, importancesOf } from '../../../src-main/features/importance.ts';
import { findSelector } from '../../../src-main/features/selectors/index.ts';
import { kFolds } from '../../../src-main/frames/folds.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { evaluator } from '../../../src-main/learners/trials.ts';
import { aucMetric } from '../../../src-main/metrics/auc.ts';
import { project } from '../../../src-main/metrics/discriminant.ts';
import { findMetric, metrics } from '../../../src-main/metrics/index.ts';
import { bootstrapped } from '../../../src-main/metrics/metric.ts';
import { rankEvents, scoredEvents } from '../../../src-main/metrics/scored.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { crossValidate } from '../../../src-main/validation/cross-validate.ts';
import { learningCurve } from '../../../src-main/validation/curves.ts';
import { search } from '../../../src-main/validation/tuning/search.ts';
import { gaussians } from '../../support/toy-frames.ts';

const frame = gaussians(600, 'trials');
const fisher = designOf({ learner: 'fisher', settings: {} });
const bdt = (trees, patience = 0) => designOf({ learner: 'bdt', settings: { trees, depth: 2, patience } });
const quiet = { seed: 1, report() {} };
const [first, second] = kFolds(3, 7);

function counting(events = frame) {
  const fitted = [];
  const fit = (design, ...rest) => {
    fitted.push(design);
    return fitDesign(design, ...rest);
  };
  return { ...evaluator(fit, events), fitted };
}

describe('evaluate', () => {
  test('gives a trial the same outcome alone, after a trip through JSON, as in a batch', () => {
    const trials = [
      first,
      kFolds(2, 3, second)[1],
      { kind: 'slice', count: 8, used: 3, seed: 2, within: first },
      { kind: 'bootstrap', seed: 5 },
    ].map((fold) => ({ design: bdt(5), features: [0, 2], fold, seed: 4, metrics: ['auc'] }));
    const together = [...counting().evaluate(trials)];
    trials.forEach((trial, index) => {
      const [alone] = counting().evaluate([JSON.parse(JSON.stringify(trial))]);
      expect(alone.sides).toEqual(together[index].sides);
      const { train, heldOut } = counting().foldOf(trial.fold);
      expect(heldOut.some((row) => train.includes(row))).toBe(false);
    });
  });

  test('reads several numbers of trees off one fit, unless they may stop early', () => {
    const trials = [4, 12, 8].map((trees) => ({
      design: bdt(trees),
      fold: first,
      seed: 1,
      metrics: ['auc'],
    }));
    const shared = counting();
    const values = Array.from(shared.evaluate(trials), ({ sides }) => sides[0].values);
    expect(shared.fitted).toEqual([bdt(12)]);
    expect(values).toEqual(trials.map((trial) => [...counting().evaluate([trial])][0].sides[0].values));
    const stopping = counting();
    Array.from(stopping.evaluate([4, 8].map((trees) => ({ design: bdt(trees, 3), fold: first, seed: 1 }))));
    expect(stopping.fitted).toHaveLength(2);
  });

  test('fits nothing more once its caller stops reading', () => {
    const { evaluate, fitted } = counting();
    const [outcome] = evaluate([first, second].map((fold) => ({ design: fisher, fold, seed: 1 })));
    expect([outcome.index, fitted.length]).toEqual([0, 1]);
  });

  test('refuses a fold that lacks a class before any fit, and skips it only if it is optional', () => {
    const { evaluate, fitted } = counting(gaussians(300, 'rare', { signalEvery: 100 }));
    const trials = kFolds(5, 1).map((fold) => ({ design: fisher, fold, seed: 1 }));
    expect(() => [...evaluate(trials)]).toThrow('With 5 folds, one of them has no signal');
    expect(fitted).toEqual([]);
    expect([...evaluate(trials.map((trial) => ({ ...trial, optional: true })))]).toHaveLength(3);
  });
});

describe('a new metric, for which lower is better,', () => {
  const turned = ({ value, error }) => ({ value: 1 - value, error });
  metrics.push({
    name: 'misordered',
    title: 'Misordered pairs',
    direction: -1,
    perfect: 0,
    chance: 0.5,
    value: (ranked) => 1 - aucMetric.value(ranked),
    estimate: (ranked) => turned(aucMetric.estimate(ranked)),
    difference: (one, other) => aucMetric.difference(other, one),
  });
  const underBoth = (work) => ['auc', 'misordered'].map((metric) => work({ ...quiet, metric }));

  test('is measured by cross-validation and the curves', () => {
    const [up, down] = underBoth((context) => [
      crossValidate(fisher, frame, { folds: 3 }, context).auc.mean,
      learningCurve(fisher, frame, 2, context).at(-1).validation.mean,
    ]);
    down.forEach((value, index) => expect(value).toBeCloseTo(1 - up[index], 12));
  });

  test.each(['grid', 'bayes'])(
    'leads a %s search to the settings that its mirror image does',
    async (kind) => {
      const { trialsTable } = await import('../../../src-main/shell/cli/commands/tune.ts');
      const choice = { learner: 'knn', settings: {} };
      const over = { k: kind === 'grid' ? { values: [40, 1, 20] } : { low: 1, high: 60 } };
      const [up, down] = underBoth(({ metric }) => {
        const input = { choice, design: designOf(choice), search: kind, trials: 7, over, folds: 3, metric };
        return search(frame, input, { ...quiet, finished: [], store() {} });
      });
      const path = (trials) => trials.map(({ settings, dropped }) => [settings, dropped]);
      expect(path(down)).toEqual(path(up));
      expect(up.some(({ dropped }) => dropped)).toBe(true);
      expect(bestTrial(down).settings).toEqual(bestTrial(up).settings);
      expect(path(rankedTrials(down))).toEqual(path(rankedTrials(up)));
      const [heading, leader] = trialsTable(down, 'misordered').split('\n');
      expect(heading).toContain('Misordered pairs');
      expect(leader).toContain(bestTrial(down).score.toFixed(4));
    },
  );

  test('is offered to the window and on the command line', async () => {
    const offered = await modelApi({}).metrics({});
    expect(offered.at(-1)).toEqual({ name: 'misordered', title: 'Misordered pairs', direction: -1 });
    expect(tune.options.parse({ metric: 'misordered' }).metric).toBe('misordered');
    // The table of flags reads the list as it loads.
    const { commandFlags } = await import('../../../src-main/engine/flags/index.ts');
    expect(commandFlags.tune.metric.help).toContain(offered.map(({ name }) => name).join(', '));
  });

  test.each([
    ['rfe', {}],
    ['auto', {}],
    ['annealing', { steps: 10, outer: 2 }],
    ['genetic', { generations: 2, population: 4, outer: 0 }],
  ])('leads %s to the two features that matter', (name, settings) => {
    const selector = findSelector(name);
    const context = { ...quiet, design: fisher, metric: 'misordered', show() {} };
    const { selected } = selector.select(frame, resolveSettings(selector.settings, settings), context);
    expect(selected.toSorted()).toEqual(frame.columns.slice(0, 2).map((column) => column.name));
  });

  test('still counts a useful feature as important, and a set without it as worse', () => {
    const names = frame.columns.map(({ name }) => name);
    const { classifier } = fitDesign(fisher, frame, allRows(600), quiet);
    const sets = [names, names.slice(1)].map((features) => ({ name: features.join(), features }));
    const [up, down] = underBoth((context) => [
      importancesOf(classifier, fisher, frame, context).features[0].permutation.value,
      compareSets(sets, fisher, frame, context)[1].change.value,
    ]);
    expect(down.map(Math.sign)).toEqual([1, -1]);
    down.forEach((value, index) => expect(value).toBeCloseTo(up[index], 12));
  });
});

describe('errors from the bootstrap', () => {
  const rankedBy = (events, column) =>
    rankEvents(scoredEvents(events, Float64Array.from(events.columns[column].values())));

  const fresh = range(600).map((seed) => rankedBy(gaussians(400, `${seed}`), 0));

  test("agree with DeLong's, alone and paired", () => {
    const [one, other] = [0, 2].map((column) => rankedBy(frame, column));
    const [formula, resampled] = [aucMetric, bootstrapped(aucMetric)].map((metric) => [
      metric.estimate(one),
      metric.difference(one, other),
    ]);
    resampled.forEach(({ value, error }, index) => {
      expect(value).toBeCloseTo(formula[index].value, 12);
      expect(Math.abs(error / formula[index].error - 1)).toBeLessThan(0.2);
    });
  });

  test.each(['balanced-accuracy', 'average-precision', 'efficiency-0.1'])(
    'match the scatter of %s over fresh samples',
    (name) => {
      const { value, estimate } = findMetric(name);
      const error = mean(fresh.slice(0, 20), (ranked) => estimate(ranked).error);
      expect(Math.abs(error / deviation(fresh, (ranked) => value(ranked)) - 1)).toBeLessThan(0.15);
    },
  );
});

describe('a discriminant', () => {
  const three = memoryFrame([memoryColumn('x', new Float32Array(3))], { labels: Uint8Array.of(0, 1, 2) });
  // The classes have probabilities of 0.2, 0.5 and 0.3, from logits that would overflow as they are.
  const logits = [0.2, 0.5, 0.3].map((probability) => new Float64Array(3).fill(900 + Math.log(probability)));

  test.each([
    ['sets class 1 against the rest by default', undefined, 1, [0, 1, 0], [1, 1, 1]],
    [
      'leaves out a class on neither side',
      { signal: [0, 0, 1], background: [1, 0, 0] },
      1.5,
      [0, 0, 1],
      [1, 0, 1],
    ],
    ['weighs the probabilities', { signal: [1, 0, 0], background: [0, 2, 10] }, 0.05, [1, 0, 0], [1, 1, 1]],
  ])('%s', (_, discriminant, odds, labels, weights) => {
    const events = project(logits, three, allRows(3), discriminant);
    expect(events.margins[0]).toBeCloseTo(Math.log(odds), 10);
    expect([[...events.labels], [...events.weights]]).toEqual([labels, weights]);
  });
});

import { mean, rollup, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { analysisSchema, evaluationSchema } from '../../../src-main/contract/analysis.ts';
import { designOf } from '../../../src-main/contract/design.ts';
import { modelSchema } from '../../../src-main/contract/model/file.ts';
import { categoryNames, numberedTexts, numbersInNames, routed } from '../../../src-main/contract/routing.ts';
import { WINDOW_COLUMN } from '../../../src-main/contract/runs/window.ts';
import { memoryColumn } from '../../../src-main/frames/frame.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { withHypotheses } from '../../../src-main/learners/hypotheses.ts';
import { margins, outputs } from '../../../src-main/models/score.ts';
import { explain } from '../../../src-main/models/shapley/index.ts';
import { withReference } from '../../../src-main/models/shapley/reference.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { crossValidate } from '../../../src-main/validation/cross-validate.ts';
import { scan } from '../../../src-main/validation/scan.ts';
import { dependence } from '../../../src-main/validation/studies.ts';
import { aucOf, changeColumn, gaussians, modelOf } from '../../support/toy-frames.ts';

const context = { seed: 1, report() {} };
const fitted = (design, frame) => fitDesign(design, frame, allRows(frame.rowCount), context);
const withColumn = (frame, name, valueOf) => ({
  ...frame,
  columns: [...frame.columns, memoryColumn(name, Float32Array.from(frame.labels, valueOf))],
});

describe('categories', () => {
  const design = (learner, settings = {}, own = []) =>
    routed({ category: { column: 'kind', own }, parameter: null }, designOf({ learner, settings }));

  /** Kind 1 has 80% of the signal and 20% of the background, and there x0 runs the other way. */
  function events(count, name) {
    const random = randomStream(1, name, 'kind');
    const frame = withColumn(gaussians(count, name, { shifts: [1, 0] }), 'kind', (label) =>
      Number(random() < (label ? 0.8 : 0.2)),
    );
    const kinds = frame.columns[2].values();
    return changeColumn(frame, 0, (value, row) => (kinds[row] ? -value : value));
  }
  const [train, fresh] = [events(20_000, 'train'), events(300, 'fresh')];
  const [x, , kind] = fresh.columns.map((column) => column.values());
  const truth = (row) => (kind[row] ? -x[row] + Math.log(4) : x[row] - Math.log(4)) - 0.5;
  const gapOf = ({ classifier }, shift = 0) =>
    mean(margins(classifier, fresh), (margin, row) => Math.abs(margin - truth(row) - shift));

  test('give the true likelihood ratio, with the shares of the classes restored', () =>
    expect(gapOf(fitted(design('logistic'), train))).toBeLessThan(0.05));

  test('keep one scale whatever the weights of the classes, and whichever of them are balanced', () => {
    const rare = { ...train, weights: Float64Array.from(train.labels, (label) => (label ? 0.1 : 1)) };
    const plain = { learner: 'logistic', settings: { balance: 'none' } };
    expect(gapOf(fitted(design('logistic'), rare))).toBeLessThan(0.05);
    expect(gapOf(fitted(design('logistic', {}, [{ value: 1, choice: plain }]), rare))).toBeLessThan(0.05);
    expect(gapOf(fitted(design('logistic', plain.settings), rare), Math.log(0.1))).toBeLessThan(0.05);
  });

  test('count negative weights in those shares', () => {
    const kinds = train.columns[2].values();
    // A quarter of kind 1's signal turns negative, which halves its share: 0.4 against kind 0's 0.2.
    const weights = Float64Array.from(train.labels, (label, row) =>
      label && kinds[row] && row % 8 === 0 ? -1 : 1,
    );
    const { members } = fitted(design('logistic'), { ...train, weights }).classifier.predictor;
    expect(members[1].predictor.intercept).toBeCloseTo(Math.log(2 / 3 / 0.2), 1);
  });

  test('restore the shares of three classes', () => {
    // Nothing but the category tells them apart. Kind 1 has 1/4, 1/2 and 3/4 of them.
    const labels = train.labels.map((_, row) => row % 3);
    const kinds = changeColumn(train, 2, (_, row) => Number(Math.floor(row / 3) % 4 <= row % 3));
    const frame = { ...changeColumn(kinds, 0, () => 0), labels, target: { kind: 'classes', count: 3 } };
    const logits = outputs(
      fitted(design('bdt', { trees: 1, rate: 0.001 }), frame).classifier,
      frame,
      allRows(1),
    );
    expect(logits[1][0] - logits[0][0]).toBeCloseTo(Math.log(2), 2);
    expect(logits[2][0] - logits[0][0]).toBeCloseTo(Math.log(3), 2);
  });

  test('take their own features and learner', () => {
    const own = [{ value: 1, features: ['x1'], choice: { learner: 'tree', settings: {} } }];
    const { members } = fitted(design('fisher', {}, own), fresh).classifier.predictor;
    const found = members.slice(0, 2).map(
      ({
        predictor: {
          members: [member],
        },
      }) => [member.inputs, member.classifier.predictor.kind],
    );
    expect(found).toEqual([
      [[0, 1], 'linear'],
      [[1], 'trees'],
    ]);
  });

  test('give a small one a single score from its shares, and an event in none a score of 0', () => {
    const odd = changeColumn(train, 2, (value, row) => (row < 400 && row % 2 ? 7 : row === 0 ? NaN : value));
    const { classifier } = fitted(design('fisher'), odd);
    const scored = margins(classifier, odd);
    expect(scored[1]).toBeCloseTo(Math.log(0.5 / 200.5), 6);
    expect(scored[3]).toBe(scored[1]);
    expect([
      scored[0],
      margins(
        classifier,
        changeColumn(fresh, 2, () => 0.5),
      )[0],
    ]).toEqual([-20, -20]);
  });

  test('are refused where there are thousands, or where none has both classes', () => {
    expect(() =>
      fitted(
        design('fisher'),
        changeColumn(train, 2, (_, row) => row),
      ),
    ).toThrow(/kind has over 50 values/);
    expect(() =>
      fitted(
        design('fisher'),
        changeColumn(train, 2, (_, row) => row % 2),
      ),
    ).toThrow(/10 training events of each/);
  });

  test('leave random labels at chance', () => {
    const random = randomStream(1, 'labels');
    const frame = events(3000, 'null');
    const shuffled = { ...frame, labels: frame.labels.map(() => Number(random() < 0.5)) };
    const { auc } = crossValidate(design('bdt', { trees: 20 }), shuffled, { folds: 3 }, context);
    expect(Math.abs(auc.mean - 0.5)).toBeLessThan(0.03);
  });

  test.each(['bdt', 'fisher'])('have Shapley values of a %s that sum to the margin', (learner) => {
    const classifier = withReference(fitted(design(learner), fresh).classifier, fresh);
    const { base, values } = explain(classifier, fresh, allRows(40));
    const expected = margins(classifier, fresh);
    base.forEach((start, row) =>
      expect(start + sum(values, (own) => own[row])).toBeCloseTo(expected[row], 4),
    );
  });

  test("show each one's coefficients, which give its margin", () => {
    const { byCategory, classifier } = fitted(design('fisher'), train);
    const { where, coefficients } = byCategory[kind[0]];
    const inputs = fresh.columns.map((column) => column.values()[0]);
    expect(where).toBe(`kind is ${kind[0]}`);
    expect(coefficients.intercept + sum(coefficients.terms, ({ raw }, at) => raw * inputs[at])).toBeCloseTo(
      margins(classifier, fresh)[0],
      4,
    );
  });

  test('have a partial dependence with no gap between them', () => {
    const { scores } = dependence(fitted(design('fisher'), fresh).classifier, fresh, ['kind'], 'kind');
    expect(new Set(scores).size).toBe(2);
  });

  test('in a damaged file are refused', () => {
    const { predictor } = fitted(design('fisher'), fresh).classifier;
    const isRead = (change) =>
      modelSchema.safeParse(modelOf({ predictor: { ...predictor, ...change } }, fresh)).success;
    expect(isRead({})).toBe(true);
    for (const change of [{ input: 3 }, { values: [1, 0] }, { values: [0] }, { values: [0, 0.1] }])
      expect(isRead(change), JSON.stringify(change)).toBe(false);
  });

  test("keep a text's values as their names", () => {
    const texts = ['e"e', 'a\\ == "b" ? 2 : ', 'μμ'];
    const { title, of } = categoryNames(
      { formulas: [{ name: 'c', expression: numberedTexts('channel', texts) }] },
      'c',
    );
    expect([title, ...[1, 2, 3, 0].map(of)]).toEqual(['channel', ...texts, 'other']);
  });
});

describe('a parameter', () => {
  const parameter = { name: 'mass', input: 'at' };
  const design = (learner, settings = {}) =>
    routed({ category: null, parameter }, designOf({ learner, settings }));

  /** The signal is a narrow peak in x0 at its mass, and the lowest mass has by far the largest weight. */
  function events(count, name, at = 0, masses = [-1, 0, 1]) {
    const frame = gaussians(count, name, { shifts: [0, 0] });
    const mass = Float32Array.from(frame.labels, (label, row) => (label ? masses[row % masses.length] : NaN));
    return {
      ...withColumn(
        changeColumn(frame, 0, (value, row) => (frame.labels[row] ? mass[row] + 0.15 * value : 1.5 * value)),
        'at',
        () => at,
      ),
      auxiliary: [memoryColumn('mass', mass)],
      weights: Float64Array.from(mass, (value, row) => (value === -1 ? 100 : row % 11 === 1 ? -0.5 : 1)),
    };
  }
  const train = events(4000, 'train');

  test('has each value with the same share of each class, so that it alone separates nothing', () => {
    const { columns, labels, weights } = withHypotheses(train, parameter);
    const given = columns[2].values();
    for (const label of [0, 1]) {
      const rows = allRows(train.rowCount).filter((row) => labels[row] === label);
      const totals = rollup(
        rows,
        (own) => sum(own, (row) => weights[row]),
        (row) => given[row],
      );
      expect([...totals.keys()].sort()).toEqual([-1, 0, 1]);
      for (const total of totals.values())
        expect(total / sum(rows, (row) => train.weights[row])).toBeCloseTo(1 / 3, 9);
    }
    expect(given.every((value, row) => !labels[row] || value === train.auxiliary[0].values()[row])).toBe(
      true,
    );
  });

  test('gives a model that finds the signal of the value that it is given, and no other', () => {
    const model = fitted(design('bdt', { trees: 60 }), train);
    expect(aucOf(model, events(2000, 'fresh', 1, [1]))).toBeGreaterThan(0.9);
    expect(aucOf(model, events(2000, 'fresh', -1, [1]))).toBeLessThan(0.7);
  });

  test('is refused where some signal lacks it, or where it is a measurement', () => {
    const withMass = (valueOf) => ({
      ...train,
      auxiliary: [memoryColumn('mass', train.auxiliary[0].values().map(valueOf))],
    });
    expect(() =>
      fitted(
        design('bdt'),
        withMass((value, row) => (row < 6 ? NaN : value)),
      ),
    ).toThrow(/missing in 3 signal events/);
    expect(() =>
      fitted(
        design('bdt'),
        withMass((_, row) => row),
      ),
    ).toThrow(/over 200 values/);
  });

  test('is found to interpolate badly where its values are further apart than the peak is wide', () => {
    const input = { design: design('bdt', { trees: 30 }), parameter, folds: 2, evaluation: null };
    const [first, middle] = scan(
      input,
      { train, test: events(600, 'test') },
      { ...context, samples: ['all'] },
    );
    expect(first.leftOut).toBeNull();
    expect(Math.abs(middle.all.auc.value - middle.single.auc.value)).toBeLessThan(0.02);
    expect(middle.leftOut.change.value).toBeLessThan(-10 * middle.leftOut.change.error);
  });

  test('has its significances counted in the window', () => {
    const input = { design: design('logistic'), parameter, folds: 2, evaluation: evaluationSchema.parse({}) };
    // The window holds a quarter of each class, which halves a significance, and none of the highest value's signal.
    const withWindow = (frame) => {
      const [mass] = frame.auxiliary;
      const inside = mass.values().map((value, row) => Number(row % 8 < 2 && value !== 1));
      return { ...frame, auxiliary: [mass, memoryColumn(WINDOW_COLUMN, inside)] };
    };
    const frames = { train: withWindow(train), test: withWindow(events(600, 'test')) };
    const [whole, counted] = [undefined, 'inside'].map((window) =>
      scan({ ...input, window }, frames, { ...context, samples: ['all'] }).map(({ all }) => all.significance),
    );
    expect(counted[0].value / whole[0].value).toBeCloseTo(0.5, 1);
    expect(counted[2]).toBeNull();
  });

  test.each([
    [
      ['DM_10', 'DM_2000'],
      [10, 2000],
    ],
    [
      ['Zp_2018_m0p5', 'Zp_2018_m1.5'],
      [0.5, 1.5],
    ],
    [['m100_w1', 'm200_w2'], null],
    [['ggH125', 'VBF125'], null],
    [['DM_10'], null],
  ])('is read from the names %j as %j', (names, expected) => {
    const samples = names.map((name, number) => ({
      name,
      role: 'signal',
      sources: [{ path: '/a.csv', tree: null, number }],
    }));
    expect(numbersInNames(analysisSchema.parse({ samples }))).toEqual(expected);
  });
});

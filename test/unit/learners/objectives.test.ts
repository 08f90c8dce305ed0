import { max, mean, median, range, sum } from 'd3-array';
import { describe, expect, onTestFinished, test } from 'vitest';
import { treeKernels } from '../../../src-main/kernels/trees.ts';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { objectiveFor, objectives } from '../../../src-main/learners/objectives/index.ts';
import { derivatives, truthsOf } from '../../../src-main/learners/objectives/objective.ts';
import { huber, quantileLoss } from '../../../src-main/learners/objectives/robust.ts';
import { softmax } from '../../../src-main/learners/objectives/softmax.ts';
import { squaredError } from '../../../src-main/learners/objectives/squared-error.ts';
import { withTreeFit } from '../../../src-main/learners/trees/growing.ts';
import { margins, outputs } from '../../../src-main/models/score.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { CENTRES, fitTarget, NOISE, noisyValues, threeClasses } from '../../support/target-toys.ts';
import { toyFrame } from '../trees/toy.ts';

const signed = (random) => (random() < 0.1 ? -1 : 1) * (0.5 + random());
const toys = {
  binary: (events) => toyFrame(events, { weight: signed }),
  multiclass: threeClasses,
  regression: noisyValues,
};
const signedWeights = range(300).map((row) => (row % 4 === 0 ? -0.5 : 1.5));
const largestGap = (a, b) => max(a, (value, index) => Math.abs(value - b[index]));

function addObjective(objective) {
  objectives.push(objective);
  onTestFinished(() => void objectives.pop());
}

/** Runs `work` with the objective's fast path taken away. */
function plainly(name, work) {
  const objective = objectives.find((own) => own.name === name);
  const { fused } = objective;
  objective.fused = undefined;
  try {
    return work();
  } finally {
    objective.fused = fused;
  }
}

describe.each(objectives)('the objective $name', (objective) => {
  const frame = toys[objective.target](300);
  const rows = allRows(300);

  test('has the gradient and Hessian that finite differences give', () => {
    const random = randomStream(1, 'outputs');
    const start = objective.start(frame, rows);
    // The exponential loss has its derivatives by half the output.
    const unit = objective.name === 'exponential' ? 2 : 1;
    for (const row of rows) {
      const at = Float64Array.from(start, (value) => value + 10 * random() - 5);
      const lossAt = (k, shift) => {
        const point = {
          outputs: at.with(k, at[k] + unit * shift),
          gradient: at.slice(),
          hessian: at.slice(),
        };
        return { ...point, loss: objective.loss(point, truthsOf(frame)[row], signedWeights[row]) };
      };
      at.forEach((_, k) => {
        const [below, here, above] = [-1e-4, 0, 1e-4].map((shift) => lossAt(k, shift));
        expect(here.gradient[k]).toBeCloseTo((above.loss - below.loss) / 2e-4, 5);
        if (signedWeights[row] < 0) expect(here.hessian[k]).toBeGreaterThan(0);
        else expect(here.hessian[k]).toBeCloseTo((above.gradient[k] - below.gradient[k]) / 2e-4, 5);
      });
    }
  });

  test('starts where the summed gradient is 0', () => {
    const events = {
      ...frame,
      weights: Float64Array.from(frame.labels, (label, row) => 1 + label + (row % 5)),
    };
    const start = objective.start(events, rows).map((value) => new Float64Array(300).fill(value));
    for (const own of derivatives(objective, events, rows, start).gradients)
      expect(sum(own)).toBeCloseTo(0, 3);
  });
});

test.each([
  ['bdt', 'log-loss', { trees: 10, depth: 3, patience: 5 }],
  ['adaboost', 'exponential', { trees: 10 }],
  ['mlp', 'log-loss', { epochs: 3, layers: [20], activation: 'tanh', batch: 100 }],
])(
  '%s gives the same margins and losses on the fast path of %s as on the plain one',
  (learner, name, settings) => {
    const frame = toys.binary(3000);
    const run = () => {
      const losses = [];
      const report = ({ point }) => point && losses.push(point.trainLoss, point.validationLoss ?? 0);
      return [margins(fitTarget(learner, frame, settings, { report }), frame), losses];
    };
    const [fast, plain] = [run(), plainly(name, run)];
    expect(plain[1]).toHaveLength(fast[1].length);
    expect(largestGap(fast[0], plain[0])).toBeLessThan(1e-4);
    expect(largestGap(fast[1], plain[1])).toBeLessThan(1e-5);
  },
);

test.each([softmax, squaredError, huber, quantileLoss([0.1, 0.5, 0.9])])(
  'the BDT gives the same outputs and losses on the fast path of $name as on the plain one',
  (objective) => {
    const toy = toys[objective.target](3000);
    const frame = { ...toy, weights: toy.weights.map((_, row) => (row % 10 ? 1 + (row % 3) : -0.5)) };
    const [fast, plain] = [objective, { ...objective, fused: undefined }].map((own, at) => {
      addObjective({ ...own, name: `path ${at}` });
      const losses = [];
      const report = ({ point }) => point && losses.push(point.trainLoss, point.validationLoss ?? 0);
      const classifier = fitTarget(
        'bdt',
        frame,
        { trees: 10, depth: 3, patience: 5, rate: 0.3 },
        { report, objective: `path ${at}` },
      );
      return [outputs(classifier, frame).flatMap((values) => [...values]), losses];
    });
    expect(plain[1]).toHaveLength(fast[1].length);
    expect(largestGap(fast[0], plain[0])).toBeLessThan(1e-4);
    expect(largestGap(fast[1], plain[1])).toBeLessThan(1e-5);
  },
);

describe.each([
  ['bdt', { depth: 3 }],
  ['forest', { trees: 40, leaf: 30 }],
  ['mlp', { layers: [32], epochs: 30 }],
])('%s', (learner, settings) => {
  test('finds the probabilities of three classes', () => {
    const fresh = threeClasses(1500, 2);
    const logits = outputs(fitTarget(learner, threeClasses(4500), settings), fresh);
    expect(logits).toHaveLength(3);
    const [x, y] = fresh.columns.map((column) => column.values());
    const errors = range(1500).map((row) => {
      const densities = CENTRES.map(([a, b]) => Math.exp(-((x[row] - a) ** 2 + (y[row] - b) ** 2) / 2));
      const found = objectiveFor(fresh).link(logits.map((own) => own[row]));
      return mean(found, (probability, k) => Math.abs(probability - densities[k] / sum(densities)));
    });
    expect(mean(errors)).toBeLessThan(0.05);
  });

  test('predicts a value to within a tenth of its noise', () => {
    const fresh = noisyValues(1500, 2);
    const [predicted, ...others] = outputs(fitTarget(learner, noisyValues(4500), settings), fresh);
    expect(others).toEqual([]);
    const error = Math.sqrt(mean(predicted, (value, row) => (value - fresh.target.values[row]) ** 2));
    expect(error).toBeLessThan(1.1 * NOISE);
  });
});

test('boosting grows a tree for each class in each round, and the model gives no single margin', () => {
  const frame = threeClasses(300);
  const classifier = fitTarget('bdt', frame, { trees: 4, patience: 0 });
  expect(classifier.predictor.trees).toHaveLength(12);
  expect(() => margins(classifier, frame)).toThrow('one output, and not of 3');
});

test.each([
  ['bdt', { trees: 100, depth: 2, rate: 0.2, patience: 0 }],
  ['mlp', { layers: [32], epochs: 30 }],
])('%s learns an objective that is only added to the list', (learner, settings) => {
  // The log-cosh loss grows linearly far out, and so is not led by outliers.
  addObjective({
    name: 'log-cosh',
    target: 'regression',
    start: (events, rows) => [median(rows, (row) => truthsOf(events)[row])],
    loss({ outputs, gradient, hessian }, value, weight) {
      [gradient[0], hessian[0]] = [weight * Math.tanh(outputs[0] - value), weight];
      return weight * Math.log(Math.cosh(outputs[0] - value));
    },
    link: (outputs) => outputs,
  });
  const [spoilt, clean] = [noisyValues(3000), noisyValues(3000)];
  for (let row = 0; row < 3000; row += 20) spoilt.target.values[row] += 40;
  const biasOf = (objective) => {
    const [predicted] = outputs(fitTarget(learner, spoilt, settings, { objective }), clean);
    return mean(predicted) - mean(clean.target.values);
  };
  expect(Math.abs(biasOf('log-cosh'))).toBeLessThan(0.2);
  expect(biasOf('squared-error')).toBeGreaterThan(1.5);
});

test('a learner or an objective that does not suit the target is refused', () => {
  expect(() => fitTarget('svm', noisyValues(30))).toThrow(
    '"svm" cannot learn a regression target, only binary or multiclass',
  );
  expect(() => fitTarget('adaboost', noisyValues(30))).toThrow('cannot learn a regression target');
  expect(() => fitTarget('bdt', noisyValues(30), {}, { objective: 'softmax' })).toThrow(
    'no objective "softmax" for a regression target',
  );
  const lacking = { ...threeClasses(30), target: { kind: 'classes', count: 4 } };
  expect(() => fitTarget('bdt', lacking)).toThrow('no class 3 events');
});

test('the grower refuses derivatives of the wrong length, or that are not finite', () => {
  const frame = toyFrame(10);
  const ones = new Float32Array(10).fill(1);
  const grow = (gradients, hessians, leaves = 10) =>
    withTreeFit(
      { frame, rows: allRows(10), weights: frame.weights },
      binnedColumns(frame),
      { criterion: 'newton', depth: 1, featuresPerSplit: 1 },
      (fit) => treeKernels.growOnGradients(fit, gradients, hessians, 1, new Uint32Array(leaves)),
    );
  expect(grow(ones, ones).sumGradients[0]).toBe(-10);
  expect(() => grow(ones.subarray(1), ones)).toThrow('for each training event');
  expect(() => grow(ones, ones, 9)).toThrow('a leaf for each event');
  expect(() => grow(ones.with(3, NaN), ones)).toThrow('finite gradients');
  expect(() => grow(ones, ones.with(3, -1))).toThrow('not negative');
});

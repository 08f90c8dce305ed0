import { mean, range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { designOf, flattened } from '../../../src-main/contract/design.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { setThreads, threadCount } from '../../../src-main/kernels/threads.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { margins } from '../../../src-main/models/score.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { flatnessOf } from '../../../src-main/validation/flatness.ts';
import { cliJson } from '../../support/cli.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { aucOf } from '../../support/toy-frames.ts';

/** The best score that ignores the mass is x, whose AUC is 0.856. `proxy` tells the classes apart only through the mass. */
function events(count, seed, weightOf = () => 1) {
  const uniform = randomStream(seed, 'flat');
  const normal = randomNormal.source(uniform)();
  const rows = range(count).map((row) => {
    const label = row % 2;
    const mass = normal() + label;
    return { label, mass, x: normal() + 1.5 * label, proxy: mass + 0.3 * normal() };
  });
  const column = (name) =>
    memoryColumn(
      name,
      Float32Array.from(rows, (row) => row[name]),
    );
  return {
    ...memoryFrame([column('x'), column('proxy')], {
      auxiliary: [column('mass')],
      labels: Uint8Array.from(rows, ({ label }) => label),
      weights: Float64Array.from(rows, (row) => weightOf(row, uniform)),
    }),
    eventIds: () => BigInt64Array.from(rows, (_, row) => BigInt(row >> 1)),
  };
}

const [training, testing] = [events(16_000, 1), events(40_000, 2)];
const QUICK = { learner: 'bdt', settings: { trees: 60, rate: 0.2, depth: 3, patience: 0 } };

function fitFlat(flat, frame = training, choice = QUICK) {
  const design = flattened(
    { variables: ['mass'], classes: 'background', strength: 1, ...flat },
    designOf(choice),
  );
  return { design, ...fitDesign(design, frame, allRows(frame.rowCount), { seed: 1, report() {} }) };
}

/** The slow and obvious twin: the RMS over ten slices of the mass, at the cut that keeps this share of a class. */
function spread({ classifier }, label, efficiency) {
  const [scores, masses] = [margins(classifier, testing), testing.auxiliary[0].values()];
  const own = range(testing.rowCount).filter((row) => testing.labels[row] === label);
  const cut = own.map((row) => scores[row]).sort((a, b) => b - a)[Math.ceil(efficiency * own.length) - 1];
  own.sort((a, b) => masses[a] - masses[b]);
  const size = own.length / 10;
  const shares = range(10).map((at) =>
    mean(own.slice(at * size, (at + 1) * size), (row) => Number(scores[row] >= cut)),
  );
  return Math.sqrt(mean(shares, (share) => (share - mean(shares)) ** 2));
}

const [plain, flat] = [fitFlat({ strength: 0 }), fitFlat({})];

test('the background is flat at loose and tight cuts, with the AUC of the best score that ignores the mass', () => {
  expect(spread(plain, 0, 0.5)).toBeGreaterThan(0.15);
  expect(spread(flat, 0, 0.5)).toBeLessThan(0.03);
  expect(spread(flat, 0, 0.1)).toBeLessThan(0.02);
  expect(Math.abs(aucOf(flat, testing) - 0.856)).toBeLessThan(0.01);
});

test('the spread that is reported is the one that is counted by hand, before and after', () => {
  const judged = { frame: testing, margins: margins(flat.classifier, testing) };
  const [{ before, after }] = flatnessOf(flat, judged, ['mass'], ['background']).classes;
  expect(after.rms).toBeCloseTo(spread(flat, 0, 0.5), 4);
  expect(before.rms).toBeCloseTo(spread(plain, 0, 0.5), 4);
  expect(after.floor).toBeCloseTo(Math.sqrt((0.25 / 2000) * 0.9), 4);
});

test('both classes can be flat at once', () => {
  const both = fitFlat({ classes: 'both' });
  expect(Math.max(spread(both, 0, 0.5), spread(both, 1, 0.5))).toBeLessThan(0.035);
});

test('the greatest strength is as flat, and separates nearly as well', () => {
  const strongest = fitFlat({ strength: 1000 });
  expect(spread(strongest, 0, 0.5)).toBeLessThan(0.03);
  expect(aucOf(strongest, testing)).toBeGreaterThan(0.84);
});

test('a flat score is still a probability', () => {
  const scores = margins(flat.classifier, testing);
  const sure = range(testing.rowCount).filter((row) => scores[row] > 1);
  const promised = mean(sure, (row) => 1 / (1 + Math.exp(-scores[row])));
  expect(Math.abs(mean(sure, (row) => testing.labels[row]) - promised)).toBeLessThan(0.02);
});

test('negative weights subtract a contamination that would otherwise tilt the score', () => {
  // At high mass, signal-like events are added to the background twice, with opposite signs.
  const base = events(24_000, 3);
  const masses = base.auxiliary[0].values();
  const moved = range(base.rowCount).filter((row) => row % 6 === 1 && masses[row] > 1);
  const [labels, weights] = [base.labels.slice(), base.weights.slice()];
  moved.forEach((row, at) => ([labels[row], weights[row]] = [0, at % 2 ? -1 : 1]));
  expect(sum(weights, (weight) => weight < 0)).toBeGreaterThan(500);
  expect(spread(fitFlat({}, { ...base, labels, weights }), 0, 0.5)).toBeLessThan(0.04);
  expect(spread(fitFlat({}, { ...base, labels, weights: weights.map(Math.abs) }), 0, 0.5)).toBeGreaterThan(
    0.05,
  );
});

test('a linear model is made flat, and so is each member of a k-fold one', () => {
  expect(spread(fitFlat({}, training, { learner: 'fisher', settings: {} }), 0, 0.5)).toBeLessThan(0.03);
  const kfold = fitFlat({}, training, {
    ...QUICK,
    settings: { ...QUICK.settings, ensemble: 'kfold', members: 2 },
  });
  expect(kfold.classifier.predictor.kind).toBe('folds');
  expect(spread(kfold, 0, 0.5)).toBeLessThan(0.035);
});

test('labels that mean nothing give chance', () => {
  const shuffled = (frame) => ({ ...frame, labels: frame.labels.map((_, row) => (row >> 1) % 2) });
  expect(Math.abs(aucOf(fitFlat({}, shuffled(training)), shuffled(testing)) - 0.5)).toBeLessThan(0.01);
});

test('the model is the same on any number of threads', () => {
  const before = threadCount();
  setThreads(before === 3 ? 1 : 3);
  const { classifier } = fitFlat({});
  setThreads(before);
  expect(classifier).toEqual(flat.classifier);
});

test.each([
  [() => NaN, /at least 50 effective background training events with a value of mass, and there are 0/],
  [() => 5, /mass has one value in all the background/],
])('a variable that cannot be sliced is refused with the reason', (value, message) => {
  const frame = {
    ...training,
    auxiliary: [memoryColumn('mass', new Float32Array(training.rowCount).map(value))],
  };
  expect(() => fitFlat({}, frame)).toThrow(message);
});

describe.skipIf(!hasRealData)('on public data', () => {
  test('the Dalitz toy is flat to 0.04 at an AUC of 0.93', () => {
    const flags = '--label labels --test-fraction 0.3333 --flat-in M2AB M2AC --flat-class signal'.split(' ');
    const { flatness, test: heldOut } = cliJson('train', realFile('flavour/dalitzdata.root'), ...flags);
    expect(flatness.classes[0].uncorrected).toBeGreaterThan(0.3);
    expect(flatness.classes[0].rms).toBeLessThanOrEqual(0.04);
    expect(heldOut.auc).toBeGreaterThanOrEqual(0.93);
  });

  test("Belle II's background is flat in the energy difference within errors", () => {
    const files = ['signal', 'ccbar'].map((name) => realFile(`belle2/${name}.root`));
    const { flatness, review } = cliJson(
      'train',
      ...files,
      '--spectator',
      'B_deltaE',
      '--flat-in',
      'B_deltaE',
    );
    const [{ uncorrected, rms, floor }] = flatness.classes;
    expect(uncorrected).toBeGreaterThan(4 * floor);
    // A χ² of nine degrees of freedom stays below this 99 times in 100.
    expect(9 * (rms / floor) ** 2).toBeLessThan(21.7);
    expect(review.passed).toContain('sculpting');
  });
});

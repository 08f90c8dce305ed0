import { sum } from 'd3-array';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { setThreads } from '../../../src-main/kernels/threads.ts';
import { withGrower } from '../../../src-main/learners/trees/growing.ts';
import { mixHash } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { fit, toyFrame } from './toy.ts';
import { goesLow, slowBestSplit, slowGain, totalOf } from './twin.ts';

afterEach(() => setThreads());

const signed = (random) => (random() < 0.1 ? -1 : 1) * Math.exp(2 * random() - 1);
const wholeOf = (frame) => ({ frame, rows: allRows(frame.rowCount), weights: frame.weights });

/** Every split must be as good as the twin's best, and no leaf above the depth may have one to make. */
function checkAgainstTwin(frame, limits) {
  const columns = binnedColumns(frame);
  const newton = limits.criterion === 'newton';
  const margins = frame.columns[0].values().map((value) => (newton && value) || 0);
  const { tree, all } = withGrower(
    wholeOf(frame),
    columns,
    { ...limits, featuresPerSplit: columns.length },
    (grower) => {
      grower.findGradients(newton ? 'logistic' : 'exponential', margins);
      const all = Array.from(frame.weights, (w, row) => ({
        row,
        w,
        g: grower.gradient[row],
        h: grower.curvature[row],
      }));
      return { tree: grower.grow(1), all };
    },
  );
  const visit = (node, events, depth) => {
    const total = totalOf(events);
    expect(tree.gradient[node]).toBeCloseTo(total.g, 6);
    expect(tree.curvature[node]).toBeCloseTo(total.h, 6);
    expect(tree.signal[node]).toBeCloseTo(
      sum(events, ({ row, w }) => w * frame.labels[row]),
      3,
    );
    expect(tree.signal[node] + tree.background[node]).toBeCloseTo(total.w, 3);
    const best = depth < limits.depth ? slowBestSplit(events, columns, limits).gain : 0;
    const tolerance = 1e-3 * (1 + best);
    expect(Math.abs(tree.gain[node] - best)).toBeLessThan(tolerance);
    if (tree.feature[node] < 0) return;
    const cut = { lastLowBin: tree.lastLowBin[node], missingGoesLow: tree.missingGoesLow[node] };
    const side = (low) =>
      events.filter(({ row }) => goesLow(cut, columns[tree.feature[node]].bins[row]) === low);
    expect(Math.abs(slowGain(totalOf(side(true)), total, limits) - best)).toBeLessThan(tolerance);
    visit(tree.low[node], side(true), depth + 1);
    visit(tree.low[node] + 1, side(false), depth + 1);
  };
  visit(0, all, 0);
}

test('small trees are the best that an exhaustive search finds', () => {
  const limits = fc.oneof(
    fc.record({
      criterion: fc.constant('newton'),
      l2: fc.constantFrom(0.1, 5),
      leastCurvature: fc.constantFrom(0, 1),
    }),
    fc.record({ criterion: fc.constantFrom('gini', 'entropy') }),
  );
  const shape = fc.record({
    features: fc.integer({ min: 1, max: 6 }),
    missing: fc.constantFrom(0, 0.3, 0.7),
    seed: fc.nat(),
  });
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 700 }),
      shape,
      limits,
      fc.constantFrom(1, 7),
      (events, rest, limits, leastEvents) =>
        checkAgainstTwin(toyFrame(events, { ...rest, weight: signed }), { ...limits, leastEvents, depth: 5 }),
    ),
    { numRuns: 60 },
  );
});

test.each([
  [40_000, 19, { criterion: 'newton', l2: 1, leastCurvature: 1, depth: 4 }],
  [3000, 3, { criterion: 'gini', depth: 100 }],
])('so is a tree on %i events of %i features', (events, features, limits) => {
  setThreads(3);
  checkAgainstTwin(toyFrame(events, { features, missing: 0.1, weight: signed }), limits);
});

test('gradients and losses are those of the formulas, and a negative weight stops pulling at 3', () => {
  const frame = toyFrame(5000, { weight: signed });
  const margins = frame.columns[1].values().map((value) => 4 * value);
  const fold = { train: allRows(4500), heldOut: allRows(5000).slice(4500) };
  const terms = Array.from(margins, (margin, row) => {
    const [w, sign] = [frame.weights[row], 2 * frame.labels[row] - 1];
    const lead = w < 0 ? Math.max(-3, sign * margin) : sign * margin;
    const wrong = 1 / (1 + Math.exp(lead));
    return {
      w,
      loss: w * Math.log1p(Math.exp(-lead)),
      g: lead === -3 ? 0 : sign * w * wrong,
      h: Math.abs(w) * wrong * (1 - wrong),
    };
  });
  const mean = (some) => sum(some, ({ loss }) => loss) / sum(some, ({ w }) => Math.abs(w));
  const check = (grower) => {
    const { train, heldOut } = grower.findGradients('logistic', margins);
    expect(train).toBeCloseTo(mean(terms.slice(0, 4500)), 5);
    expect(heldOut).toBeCloseTo(mean(terms.slice(4500)), 5);
    expect(Math.max(...grower.gradient.map((g, row) => Math.abs(g - terms[row].g)))).toBeLessThan(1e-5);
    expect(Math.max(...grower.curvature.map((h, row) => Math.abs(h - terms[row].h)))).toBeLessThan(1e-5);
  };
  withGrower(
    wholeOf(frame),
    binnedColumns(frame),
    { criterion: 'newton', depth: 1, featuresPerSplit: 1 },
    check,
    fold,
  );
});

test('permutation losses are those of walking every out-of-bag event again for every feature', () => {
  const frame = toyFrame(1500, { features: 6, missing: 0.1, weight: signed });
  const columns = binnedColumns(frame);
  const resampling = { keys: frame.keys, keptShares: Float64Array.of(1, 1) };
  const seeds = Uint32Array.of(7);
  const outOfBag = { purity: new Float64Array(1500), trees: new Uint32Array(1500) };
  const [[tree], losses] = withGrower(
    wholeOf(frame),
    columns,
    { criterion: 'gini', depth: 100, featuresPerSplit: 2 },
    (grower) => [grower.growForest(resampling, seeds, outOfBag), grower.permutationLosses(resampling, seeds)],
  );
  const events = [...allRows(1500)].filter((row) => outOfBag.trees[row] === 1);
  expect(events.length / 1500).toBeCloseTo(Math.exp(-1), 1);

  const seed = mixHash(seeds[0], 1);
  const below = (hash, limit) => Math.floor((hash / 2 ** 32) * limit);
  for (let last = 1; last < events.length; last++) {
    const other = below(mixHash(seed, last + 1), last + 1);
    [events[last], events[other]] = [events[other], events[last]];
  }
  const accuracy = (shuffled) =>
    sum(events, (row, position) => {
      const donor = events[(position + below(mixHash(~seed, shuffled), events.length)) % events.length];
      let node = 0;
      for (let feature; (feature = tree.feature[node]) >= 0;) {
        const cut = { lastLowBin: tree.lastLowBin[node], missingGoesLow: tree.missingGoesLow[node] };
        node = tree.low[node] + !goesLow(cut, columns[feature].bins[feature === shuffled ? donor : row]);
      }
      return Math.abs(frame.weights[row]) * (+(tree.gradient[node] > 0) === frame.labels[row]);
    }) / sum(events, (row) => Math.abs(frame.weights[row]));
  losses.forEach((loss, feature) => expect(loss).toBeCloseTo(accuracy(-1) - accuracy(feature), 6));
});

test('the grower refuses wrong lengths, rows out of range, and use after its fit', () => {
  const frame = toyFrame(10);
  const use = (work, rows = allRows(10)) =>
    withGrower(
      { ...wholeOf(frame), rows },
      binnedColumns(frame),
      { criterion: 'gini', depth: 1, featuresPerSplit: 1 },
      work,
    );
  expect(() => use(() => {}, Uint32Array.of(10))).toThrow('indices in range');
  expect(() => use((grower) => grower.findGradients('logistic', new Float32Array(9)))).toThrow(
    'a margin for each event',
  );
  expect(() => use((grower) => grower.addLeafValues(new Float32Array(1), new Float32Array(10)))).toThrow(
    'a value for each node',
  );
  expect(() => use((grower) => grower).grow(1)).toThrow('still open');
});

const everyLearner = (fitWith, frame) => [
  fitWith('bdt', frame, { trees: 8, depth: 9, patience: 3 }),
  fitWith('adaboost', frame, { trees: 5 }),
  fitWith('forest', frame, { trees: 3 }),
  fitWith('tree', frame, { criterion: 'entropy' }),
];
const large = () => toyFrame(30_000, { features: 20, missing: 0.1, weight: signed });

test('models do not depend on the threads or on the instruction set', async () => {
  setThreads(1);
  const expected = JSON.stringify(everyLearner(fit, large()));
  for (const threads of [2, 7]) {
    setThreads(threads);
    expect(JSON.stringify(everyLearner(fit, large())) === expected).toBe(true);
  }
  for (const cap of ['baseline', 'avx2']) {
    vi.stubEnv('SEPARATRIX_ISA', cap).resetModules();
    expect(['baseline', cap]).toContain((await import('../../../src-main/kernels/addon.ts')).instructionSet);
    expect(JSON.stringify(everyLearner((await import('./toy.ts')).fit, large())) === expected).toBe(true);
  }
  vi.unstubAllEnvs();
});

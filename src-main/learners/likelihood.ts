import { sum } from 'd3-array';
import type { Densities } from '../contract/model/predictors.ts';
import type { SettingDeclarations } from '../contract/settings.ts';
import { gather } from '../kernels/gather.ts';
import { classWeights, effectiveCounts } from '../metrics/scored.ts';
import { alongCurve, valuesAt } from '../models/steps.ts';
import type { Learner, TrainingSet } from './learner.ts';
import { distributionOf, normalScores } from './preprocessing/distribution.ts';
import { subsample } from './training-set.ts';

const KNOT_EVENTS = 20_000;
/** Added to each class's smoothed weight, in typical events, so that an empty stretch gives a finite ratio. */
const PRIOR = 0.5;

const settings = {
  smoothing: {
    type: 'number',
    label: 'Smoothing',
    help: "The width of the Gaussian that smooths each density, as a multiple of Silverman's rule.",
    default: 1,
    min: 0.01,
    max: 20,
    search: { low: 0.2, high: 4, scale: 'log' },
  },
} satisfies SettingDeclarations;

/** By label, each class's weight at each knot, and after the last knot its weight of missing values. */
function weightAtKnots(
  { frame, rows, weights }: TrainingSet,
  values: Float32Array,
  x: number[],
): Float64Array[] {
  const positions = valuesAt(values, rows);
  alongCurve(positions, { x, y: x.map((_, knot) => knot) });
  const sums = [0, 1].map(() => new Float64Array(x.length + 2));
  for (let event = 0; event < rows.length; event++) {
    const position = Number.isNaN(positions[event]) ? x.length : positions[event];
    const [own, weight, knot] = [sums[frame.labels[rows[event]]], weights[rows[event]], Math.floor(position)];
    own[knot] += weight * (knot + 1 - position);
    own[knot + 1] += weight * (position - knot);
  }
  return sums;
}

/** Densities are smoothed along the Gaussianised feature: that leaves their ratio alone, and suits any shape. */
function fitDensities(training: TrainingSet, smoothing: number, seed: number): Densities {
  const { frame, rows, weights } = training;
  const sample = subsample(training, KNOT_EVENTS, seed);
  const sampleWeights = gather(sample.weights, sample.rows);
  const totals = classWeights({ labels: frame.labels, weights }, rows);
  // The class with fewer limits how fine a ratio can be.
  const events = Math.max(Math.min(...effectiveCounts({ labels: frame.labels, weights }, rows)), 1);
  const width = smoothing * 1.06 * events ** -0.2;
  const logRatio = ([background, signal]: number[]): number =>
    Math.log(
      (Math.max(signal / totals[1], 0) * events + PRIOR) /
        (Math.max(background / totals[0], 0) * events + PRIOR),
    );

  const ratios = frame.columns.map((column) => {
    const values = column.values();
    const { x, y: scores } = normalScores(distributionOf(valuesAt(values, sample.rows), sampleWeights));
    const sums = weightAtKnots(training, values, x);
    const y = scores.map((centre) =>
      logRatio(
        sums.map((own) =>
          sum(scores, (score, knot) => own[knot] * Math.exp(-0.5 * ((score - centre) / width) ** 2)),
        ),
      ),
    );
    return { curve: { x, y }, missing: logRatio(sums.map((own) => own[x.length])) };
  });
  return { kind: 'densities', intercept: Math.log(totals[1] / totals[0]), ratios };
}

export const likelihood: Learner<typeof settings> = {
  name: 'likelihood',
  title: 'Projective likelihood',
  summary:
    "The product of each feature's signal-to-background ratio. It ignores correlations, unless they are rotated away.",
  settings,
  seconds: ({ rows, features }) => features * (1e-3 + 2.5e-8 * rows),
  fit: (training, { smoothing }, { seed }) => ({
    classifier: { predictor: fitDensities(training, smoothing, seed) },
  }),
};

import type { Densities } from '../contract/model/predictors.ts';
import type { SettingDeclarations } from '../contract/settings.ts';
import { weightAtKnots } from '../kernels/preprocessing.ts';
import { gather } from '../kernels/gather.ts';
import { classWeights, effectiveCounts } from '../frames/classes.ts';
import { alongCurve, preprocess } from '../models/steps.ts';
import { dot } from '../statistics/dot.ts';
import type { Learner, TrainingSet } from './learner.ts';
import { describeDistributions, normalScores } from './preprocessing/distribution.ts';
import { sampleSet } from '../frames/sampling.ts';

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

/** Densities are smoothed along the Gaussianised feature: that leaves their ratio alone, and suits any shape. */
function fitDensities(training: TrainingSet, smoothing: number, seed: number): Densities {
  const { frame, rows, weights } = training;
  const sample = sampleSet(training, KNOT_EVENTS, seed);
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

  const curves = describeDistributions(preprocess([], frame, sample.rows), sampleWeights, normalScores);
  const [ownLabels, ownWeights] = [gather(frame.labels, rows), gather(weights, rows)];
  const ratios = curves.map(({ x, y: scores }, feature) => {
    const positions = gather(frame.columns[feature].values(), rows);
    alongCurve(positions, { x, y: x.map((_, knot) => knot) });
    const both = weightAtKnots(positions, ownLabels, ownWeights, x.length);
    const sums = [both.subarray(0, both.length / 2), both.subarray(both.length / 2)];
    const y = scores.map((centre) => {
      const closeness = scores.map((score) => Math.exp(-0.5 * ((score - centre) / width) ** 2));
      return logRatio(sums.map((own) => dot(closeness, own)));
    });
    return { curve: { x, y }, missing: Math.fround(logRatio(sums.map((own) => own[x.length]))) };
  });
  return { kind: 'densities', intercept: Math.log(totals[1] / totals[0]), ratios };
}

export const likelihood: Learner<typeof settings> = {
  name: 'likelihood',
  title: 'Projective likelihood',
  summary:
    "The product of each feature's signal-to-background ratio. It ignores correlations, unless they are rotated away.",
  settings,
  targets: ['binary', 'multiclass'],
  againstRest: true,
  seconds: ({ rows, features }) => features * (4e-4 + 1.5e-8 * rows),
  fit: (training, { smoothing }, { seed }) => ({
    classifier: { predictor: fitDensities(training, smoothing, seed) },
  }),
};

import type { Linear } from '../../contract/model/predictors.ts';
import { STANDARD_LIMIT } from '../../contract/model/steps.ts';
import type { SettingDeclarations } from '../../contract/settings.ts';
import { describeColumns } from '../../kernels/columns.ts';
import { classWeights, hasBothClasses } from '../../frames/classes.ts';
import { dot } from '../../numerics/pca.ts';
import { allRows } from '../../numerics/rows.ts';
import type { Learner } from '../learner.ts';
import { momentsOf } from '../preprocessing/moments.ts';
import { type TrainingData, eventsOf } from '../training-set.ts';
import { ridgedSolver } from './solve.ts';

const settings = {
  shrinkage: {
    type: 'number',
    label: 'Shrinkage',
    help: "Added to each scaled feature's variance, which steadies the coefficients of correlated features.",
    default: 1e-4,
    min: 1e-6,
    max: 100,
    search: { low: 1e-4, high: 1, scale: 'log' },
  },
} satisfies SettingDeclarations;

/** One event at the limit of standardising would outweigh a million others in the covariance. */
function withoutWildEvents({ inputs, labels, weights }: TrainingData): Float64Array {
  const tame = weights.slice();
  const described = describeColumns(inputs, allRows(labels.length), new Float32Array(labels.length));
  // A scaled input has values near 0, so only one of wide span need be searched.
  for (const values of inputs.filter((_, input) => described[input].span > STANDARD_LIMIT / 2)) {
    for (let event = 0; event < values.length; event++)
      if (Math.abs(values[event]) >= STANDARD_LIMIT) tame[event] = 0;
  }
  return hasBothClasses({ labels, weights: tame }) ? tame : weights;
}

/** The log-odds of two Gaussians that share the classes' pooled covariance. */
function discriminant(events: TrainingData, shrinkage: number): Linear {
  const { inputs, labels } = events;
  const weights = withoutWildEvents(events);
  const totals = classWeights(events);
  const { means, covariance } = momentsOf(inputs, { labels, weights });
  const [background, signal] = means;
  let solve = null;
  // Negative weights can leave a variance below zero, which more shrinkage lifts.
  for (let ridge = shrinkage; !solve; ridge *= 10) solve = ridgedSolver(covariance, ridge);
  const coefficients = solve(signal.map((mean, input) => mean - background[input]));
  const middle = (dot(coefficients, signal) + dot(coefficients, background)) / 2;
  return { kind: 'linear', coefficients, intercept: Math.log(totals[1] / totals[0]) - middle };
}

export const fisher: Learner<typeof settings> = {
  name: 'fisher',
  title: 'Fisher discriminant',
  summary: 'The best straight line between two Gaussian classes. Instant, and a baseline for the rest.',
  settings,
  scaling: 'standardise',
  seconds: ({ rows, features }) => 1e-8 * rows * (features + 5) + 1e-11 * (rows + features) * features ** 2,
  fit: (training, { shrinkage }) => ({
    classifier: { predictor: discriminant(eventsOf(training), shrinkage) },
  }),
};

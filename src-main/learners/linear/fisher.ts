import type { Linear, Network } from '../../contract/model/predictors.ts';
import { STANDARD_LIMIT } from '../../contract/model/steps.ts';
import type { SettingDeclarations } from '../../contract/settings.ts';
import { describeColumns } from '../../kernels/columns.ts';
import { classWeights, hasBothClasses } from '../../frames/classes.ts';
import { dot } from '../../statistics/dot.ts';
import { allRows } from '../../numerics/rows.ts';
import type { Learner } from '../learner.ts';
import { chosenObjective, lossSettings } from '../objectives/index.ts';
import { momentsOf } from '../preprocessing/moments.ts';
import { type TrainingData, eventsOf } from '../training-set.ts';
import { fitOutputs, sideBySide } from './outputs.ts';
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
  ...lossSettings,
} satisfies SettingDeclarations;

/** One event at the limit of standardising would outweigh a million others in the covariance. */
function withoutWildEvents({ inputs, target, labels, weights }: TrainingData): Float64Array {
  const tame = weights.slice();
  const described = describeColumns(inputs, allRows(labels.length), new Float32Array(labels.length));
  // A scaled input has values near 0, so only one of wide span need be searched.
  for (const values of inputs.filter((_, input) => described[input].span > STANDARD_LIMIT / 2)) {
    for (let event = 0; event < values.length; event++)
      if (Math.abs(values[event]) >= STANDARD_LIMIT) tame[event] = 0;
  }
  return hasBothClasses({ target, labels, weights: tame }) ? tame : weights;
}

/** The logits of Gaussians that share the classes' pooled covariance. */
function discriminant(events: TrainingData, shrinkage: number): Linear | Network {
  const weights = withoutWildEvents(events);
  const totals = classWeights(events);
  const { means, covariance } = momentsOf(events.inputs, { ...events, weights });
  let solve = null;
  // Negative weights can leave a variance below zero, which more shrinkage lifts.
  for (let ridge = shrinkage; !solve; ridge *= 10) solve = ridgedSolver(covariance, ridge);
  const [background] = means;
  const logits = means.map((own, label): Linear => {
    const coefficients = solve(own.map((mean, input) => mean - background[input]));
    const middle = (dot(coefficients, own) + dot(coefficients, background)) / 2;
    return { kind: 'linear', coefficients, intercept: Math.log(totals[label] / totals[0]) - middle };
  });
  return logits.length === 2 ? logits[1] : sideBySide(logits);
}

export const fisher: Learner<typeof settings> = {
  name: 'fisher',
  title: 'Fisher discriminant',
  summary:
    'The best straight line between Gaussian classes, or through a target. Instant, and a baseline for the rest.',
  settings,
  targets: ['binary', 'multiclass', 'regression'],
  scaling: 'standardise',
  seconds: ({ rows, features }) => 1e-8 * rows * (features + 5) + 1e-11 * (rows + features) * features ** 2,
  fit(training, chosen, context) {
    const objective = chosenObjective(training.frame, chosen);
    const events = eventsOf(training);
    if (objective.target !== 'regression')
      return { classifier: { predictor: discriminant(events, chosen.shrinkage) } };
    const weights = training.weights.slice();
    withoutWildEvents(events).forEach((weight, event) => (weights[training.rows[event]] = weight));
    const penalty = chosen.shrinkage * training.rows.length;
    return { classifier: { predictor: fitOutputs(objective, { ...training, weights }, penalty, context) } };
  },
};

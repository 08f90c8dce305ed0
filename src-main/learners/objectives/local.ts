// The losses of learners that predict from the values of similar events, and so take no gradients.
import { median } from 'd3-array';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { NeighbourValues } from '../../contract/model/predictors.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { restrictedTo } from '../../frames/sampling.ts';
import { outputs } from '../../models/score.ts';
import { deriveSeed } from '../../numerics/random.ts';
import type { FitContext, TrainingSet } from '../learner.ts';
import { usableFolds } from '../training-set.ts';
import { type Objective, truthsOf } from './objective.ts';
import { HUBER_MEDIANS, quantileShifts, shifted } from './robust.ts';

/** It predicts a mean, or the objective's quantiles, and reports how far it has got. */
type LocalFit = (training: TrainingSet, report: FitContext['report']) => Trees | NeighbourValues;

const WINSORISING_PASSES = 3;
const CALIBRATION_FOLDS = 5;

const asClassifier = (predictor: Trees | NeighbourValues): Classifier => ({ predictor });

/**
 * Huber's estimate is the mean of values that are held within the bend of it (Huber and Dutter, 1974). An outlier would
 * draw its own prediction, so those come from the other half of the events.
 */
function winsorised(
  training: TrainingSet,
  seed: number,
  fit: (training: TrainingSet) => Classifier,
): TrainingSet {
  const { frame, rows } = training;
  const [truths, predicted] = [truthsOf(frame), new Float64Array(frame.rowCount)];
  const folds = usableFolds(training, 2, seed);
  let held = training;
  for (let pass = 0; pass < WINSORISING_PASSES && folds.length === 2; pass++) {
    for (const { train, heldOut } of folds) {
      const [own] = outputs(fit(restrictedTo(held, train)), frame, heldOut);
      heldOut.forEach((row, event) => (predicted[row] = own[event]));
    }
    const bend = HUBER_MEDIANS * (median(rows, (row) => Math.abs(truths[row] - predicted[row])) ?? 0);
    const values = new Float32Array(truths);
    for (const row of rows)
      values[row] = Math.min(Math.max(values[row], predicted[row] - bend), predicted[row] + bend);
    held = { ...training, frame: { ...frame, target: { kind: 'values', values } } };
  }
  return held;
}

export function fitLocally(
  objective: Objective,
  training: TrainingSet,
  { seed, report }: FitContext,
  fit: LocalFit,
): Classifier {
  const own = deriveSeed(seed, 'loss');
  const trial = (some: TrainingSet): Classifier => asClassifier(fit(some, () => report({ fraction: null })));
  if (!objective.quantiles)
    return asClassifier(fit(objective.robust ? winsorised(training, own, trial) : training, report));

  const fold = usableFolds(training, CALIBRATION_FOLDS, own).at(0);
  if (!fold) return asClassifier(fit(training, report));
  const model = fit(restrictedTo(training, fold.train), report);
  return asClassifier(shifted(model, quantileShifts(objective, asClassifier(model), training, fold.heldOut)));
}

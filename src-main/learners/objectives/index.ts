import { InputError } from '../../contract/errors.ts';
import type { SettingDeclarations, Settings } from '../../contract/settings.ts';
import { DEFAULT_QUANTILES, withMedian } from '../../contract/target.ts';
import { type Frame, targetKind } from '../../frames/frame.ts';
import { exponential } from './exponential.ts';
import { logLoss } from './log-loss.ts';
import { type Objective } from './objective.ts';
import { huber, quantileLoss } from './robust.ts';
import { softmax } from './softmax.ts';
import { squaredError } from './squared-error.ts';

/** The first for each kind of target is its default. */
export const objectives: Objective[] = [logLoss, exponential, softmax, squaredError];

export function objectiveFor(frame: Frame, name?: string): Objective {
  const kind = targetKind(frame);
  const found = objectives.find((own) => own.target === kind && own.name === (name ?? own.name));
  if (found) return found;
  throw new InputError(`There is no objective "${name}" for a ${kind} target.`);
}

/** A learner that minimises an objective has these settings. */
export const lossSettings = {
  loss: {
    type: 'choice',
    target: 'regression',
    label: 'Loss',
    help: '"squared" predicts the mean, "huber" is not pulled by outliers, and "quantile" gives each event an interval.',
    default: 'squared',
    choices: ['squared', 'huber', 'quantile'],
  },
  quantiles: {
    type: 'numbers',
    target: 'regression',
    label: 'Quantiles',
    help: 'Those that the quantile loss predicts. The median is always among them.',
    default: DEFAULT_QUANTILES,
    min: 0.001,
    max: 0.999,
  },
} as const satisfies SettingDeclarations;

const MAX_QUANTILES = 20;

/** The objective that the settings choose, unless one is named. */
export function chosenObjective(
  frame: Frame,
  { loss, quantiles }: Settings<typeof lossSettings>,
  name?: string,
): Objective {
  if (name !== undefined || loss === 'squared') return objectiveFor(frame, name);
  if (targetKind(frame) !== 'regression')
    throw new InputError(`The ${loss} loss is for a regression, and needs a target.`);
  if (quantiles.length > MAX_QUANTILES)
    throw new InputError(`There may be at most ${MAX_QUANTILES} quantiles.`);
  return loss === 'huber' ? huber : quantileLoss(withMedian(quantiles));
}

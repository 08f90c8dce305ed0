import { InputError } from '../../contract/errors.ts';
import type { Frame } from '../../frames/frame.ts';
import { exponential } from './exponential.ts';
import { logLoss } from './log-loss.ts';
import { type Objective, targetKind } from './objective.ts';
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

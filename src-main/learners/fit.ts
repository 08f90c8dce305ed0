import { InputError } from '../contract/errors.ts';
import type { LearnerChoice } from '../contract/runs/train.ts';
import { resolveSettings } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';
import { balancedSet } from './balance.ts';
import { findLearner } from './index.ts';
import type { FitContext, Fitted } from './learner.ts';

/** Trains the chosen learner on `rows`. */
export function fitClassifier(choice: LearnerChoice, frame: Frame, rows: Rows, context: FitContext): Fitted {
  const learner = findLearner(choice.learner);
  const settings = resolveSettings(learner.settings, choice.settings);
  if (frame.columns.length === 0) throw new InputError('No features are chosen. Choose at least one.');
  return learner.fit(balancedSet(frame, rows), settings, context);
}

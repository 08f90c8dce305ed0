import {
  type Design,
  type DesignKind,
  isCombination,
  type LearnerChoice,
  learnersOf,
  weightingOf,
} from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import { resolveSettings, type SettingValues } from '../contract/settings.ts';
import { type Frame, targetKind } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';
import { downsampled, sampleSet } from '../frames/sampling.ts';
import { fitEachClass } from './against-rest.ts';
import { balancedSet, withSignalWeights, withValidation } from './balance.ts';
import { weightedRows } from '../frames/classes.ts';
import type { CommonSettings } from './common-settings.ts';
import { fitBag, fitKFold } from './designs/bagging.ts';
import { fitBlend } from './designs/blend.ts';
import { fitCategories } from './designs/category.ts';
import { fitCombination } from './designs/combine.ts';
import { fitFiltered } from './designs/filter.ts';
import { fitFlat } from './designs/flat.ts';
import type { DesignContext, FitNode } from './designs/node.ts';
import { withHypotheses } from './hypotheses.ts';
import { findLearner } from './index.ts';
import { type Fitted, type Learner, requireTarget } from './learner.ts';
import { coefficientsOf } from './linear/coefficients.ts';
import { fitSteps, transformed } from './preprocessing/fit-steps.ts';
import { withoutNegativeWeights } from './training-set.ts';

type AllSettings = SettingValues & CommonSettings;

export function resolveChoice(choice: LearnerChoice): { learner: Learner; settings: AllSettings } {
  const learner = findLearner(choice.learner);
  return { learner, settings: resolveSettings(learner.settings, choice.settings) as AllSettings };
}

export function subsampleMessage(most: number, events: number): string {
  const [used, all] = [most, events].map((count) => count.toLocaleString('en'));
  return `${all} events are more than is practical for this learner, so it takes a random ${used}. Raise the setting "events" to use more.`;
}

/** A leaf balances and preprocesses the rows, and hands them to its learner. */
const fitLearner: FitNode<'learner'> = (choice, frame, rows, context) => {
  const { learner, settings } = resolveChoice(choice);
  requireTarget(learner, frame);
  const kept = settings.balance === 'downsample' ? downsampled(frame, rows, context.seed) : rows;
  const equalClasses = settings.balance !== 'none';
  const balanced = balancedSet(frame, kept, equalClasses);
  if (learner.againstRest && targetKind(frame) === 'multiclass') {
    const { validation } = context;
    const all = validation ? withValidation(balanced, validation, equalClasses) : balanced;
    const sided = { ...choice, settings: { ...choice.settings, balance: 'weight' } };
    return fitEachClass(all, context, (own, inner) =>
      fitLearner(sided, own, all.rows, { ...context, ...inner }),
    );
  }
  const { training: usable, notes } = learner.needsPositiveWeights
    ? withoutNegativeWeights(balanced)
    : { training: balanced, notes: [] };
  const most = learner.maxEvents?.(settings as never) ?? Infinity;
  if (usable.rows.length > most) notes.push(subsampleMessage(most, usable.rows.length));
  const sampled = sampleSet(usable, most, context.seed);
  const training =
    context.validation && settings.patience
      ? withValidation(sampled, context.validation, equalClasses)
      : sampled;

  const steps = fitSteps(training, settings, context.seed);
  const fitted = learner.fit(transformed(training, steps), settings as never, context);
  const classifier = steps.length > 0 ? { steps, predictor: fitted.classifier.predictor } : fitted.classifier;
  const coefficients = coefficientsOf(
    classifier,
    frame.columns.map(({ name }) => name),
  );
  return {
    ...fitted,
    ...(coefficients && { coefficients }),
    classifier,
    notes: [...notes, ...(fitted.notes ?? [])],
  };
};

export const designNodes: { [K in DesignKind]: FitNode<K> } = {
  learner: fitLearner,
  filter: fitFiltered,
  bag: fitBag,
  kfold: fitKFold,
  category: fitCategories,
  parameter: (design, frame, rows, context) =>
    context.fit(design.children[0], withHypotheses(frame, design, rows), rows, context),
  flat: fitFlat,
  average: fitCombination,
  stack: fitCombination,
  blend: fitBlend,
};

function fitNode<K extends DesignKind>(
  design: Design<K>,
  frame: Frame,
  rows: Rows,
  context: DesignContext,
): Fitted {
  if (!Object.hasOwn(designNodes, design.kind))
    throw new InputError(`There is no kind of design "${design.kind}".`);
  return designNodes[design.kind](design, frame, rows, {
    ...context,
    fit: (child, ...rest) => (child.features ? fitDesign : fitNode)(child, ...rest),
  });
}

/** Trains a design on the `given` rows. The frame's columns are its features, and its weights are the physical ones. */
export function fitDesign(design: Design, physical: Frame, given: Rows, context: DesignContext): Fitted {
  if (isCombination(design)) return fitNode(design, physical, given, context);
  // A bad setting is refused before any node acts on it.
  learnersOf(design).forEach(resolveChoice);
  const frame = withSignalWeights(physical, weightingOf(design), given);
  if (frame.columns.length === 0) throw new InputError('No features are chosen. Choose at least one.');
  return fitNode(design, frame, weightedRows(frame, given), context);
}

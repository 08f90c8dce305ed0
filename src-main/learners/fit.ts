import { InputError } from '../contract/errors.ts';
import { stageOf } from '../contract/progress.ts';
import type { LearnerChoice } from '../contract/runs/train.ts';
import { resolveSettings, type SettingValues } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';
import { downsampled, sampleSet } from '../frames/sampling.ts';
import { fitEnsemble } from './bagging.ts';
import { balancedSet, withSignalWeights } from './balance.ts';
import { weightedRows } from '../frames/classes.ts';
import type { CommonSettings } from './common-settings.ts';
import { findLearner } from './index.ts';
import { filterLabels } from './label-filter.ts';
import type { FitContext, Fitted, Learner } from './learner.ts';
import { coefficientsOf } from './linear/coefficients.ts';
import { fitSteps } from './preprocessing/fit-steps.ts';
import { transformed } from './preprocessing/transformed.ts';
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

/** Balances and preprocesses the rows, and hands them to the learner. */
function fitAlone(choice: LearnerChoice, frame: Frame, rows: Rows, context: FitContext): Fitted {
  const { learner, settings } = resolveChoice(choice);
  const kept = settings.balance === 'downsample' ? downsampled(frame, rows, context.seed) : rows;
  const balanced = balancedSet(frame, kept, settings.balance !== 'none');
  const { training: usable, notes } = learner.needsPositiveWeights
    ? withoutNegativeWeights(balanced)
    : { training: balanced, notes: [] };
  const most = learner.maxEvents?.(settings as never) ?? Infinity;
  if (usable.rows.length > most) notes.push(subsampleMessage(most, usable.rows.length));
  const training = sampleSet(usable, most, context.seed);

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
}

function fitFiltered(choice: LearnerChoice, frame: Frame, rows: Rows, context: FitContext): Fitted {
  const { filter } = resolveChoice(choice).settings;
  if (filter === 'none') return fitAlone(choice, frame, rows, context);
  const { seed, report } = context;
  const { kept, filtered } = filterLabels(filter, fitAlone, frame, rows, {
    seed,
    report: stageOf(report, 0, 2, 'Filtering labels'),
  });
  const secondHalf: FitContext['report'] = ({ fraction, ...rest }) =>
    report({ ...rest, fraction: (1 + (fraction ?? 0)) / 2 });
  return { ...fitAlone(choice, frame, kept, { ...context, report: secondHalf }), filtered };
}

/** Trains the chosen learner on `given`, with the filter, balancing, preprocessing and ensemble that its settings ask for. */
export function fitClassifier(
  choice: LearnerChoice,
  physical: Frame,
  given: Rows,
  context: FitContext,
): Fitted {
  const { ensemble, members } = resolveChoice(choice).settings;
  const frame = withSignalWeights(physical, choice.settings, given);
  if (frame.columns.length === 0) throw new InputError('No features are chosen. Choose at least one.');
  const rows = weightedRows(frame, given);
  if (ensemble === 'none') return fitFiltered(choice, frame, rows, context);
  // Each member filters for itself, so that no label of the fold that it leaves out has a say in it.
  return fitEnsemble(ensemble, members, frame, rows, context, (own, stage) =>
    fitFiltered(choice, frame, own, stage),
  );
}

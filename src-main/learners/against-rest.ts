// A learner of two classes learns several by setting each against the rest.
import { range, sum } from 'd3-array';
import { classWeights } from '../frames/classes.ts';
import type { Frame } from '../frames/frame.ts';
import type { FitContext, Fitted, TrainingSet } from './learner.ts';

/** The class is signal, and the others together are background. The events keep their weights. */
export function againstRest(training: TrainingSet, label: number): TrainingSet {
  const { frame } = training;
  const labels = frame.labels.map((own) => Number(own === label));
  return { ...training, frame: { ...frame, labels, target: { kind: 'classes', count: 2 } } };
}

/** `fit` balances the two sides of the frame that it is given, so each member's intercept restores its class's share. */
export function fitEachClass(
  training: TrainingSet,
  context: FitContext,
  fit: (frame: Frame, context: FitContext) => Fitted,
): Fitted {
  const { frame, rows, weights } = training;
  const shares = [...classWeights({ ...frame, weights }, rows)];
  const fits = shares.map((_, label) =>
    fit(
      { ...againstRest(training, label).frame, weights },
      {
        ...context,
        report: ({ fraction }) => context.report({ fraction: (label + (fraction ?? 0)) / shares.length }),
      },
    ),
  );
  const inputs = range(frame.columns.length);
  return {
    classifier: {
      predictor: {
        kind: 'ensemble',
        combines: 'classes',
        intercept: 0,
        intercepts: shares.map((share) => Math.log(share / (sum(shares) - share))),
        members: fits.map(({ classifier }) => ({ weight: 1, inputs, classifier })),
      },
    },
    notes: [...new Set(fits.flatMap(({ notes = [] }) => notes))],
  };
}

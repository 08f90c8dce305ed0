// A flat model is the sum of any other model and of trees that correct it.
import { range } from 'd3-array';
import { type Design, isBalanced, weightingOf } from '../../contract/design.ts';
import { InputError, parseInput } from '../../contract/errors.ts';
import { type Flat, flatSchema } from '../../contract/flat.ts';
import { type Classifier, membersOf } from '../../contract/model/classifier.ts';
import { stageOf } from '../../contract/progress.ts';
import { kFolds } from '../../frames/folds.ts';
import { type Frame, targetKind } from '../../frames/frame.ts';
import { gather } from '../../kernels/gather.ts';
import { margins } from '../../models/score.ts';
import { deriveSeed } from '../../numerics/random.ts';
import type { Rows } from '../../numerics/rows.ts';
import { balancedSet, withSignalWeights } from '../balance.ts';
import { flatCorrection } from '../flatness/correction.ts';
import type { FitContext, Fitted } from '../learner.ts';
import { fitLinear } from '../linear/newton.ts';
import { evaluator, outOfFoldMargins } from '../trials.ts';
import type { FitNode, NodeContext } from './node.ts';

const HALVES = 2;

/** A model before its correction. */
export type Uncorrected = Fitted & Required<Pick<Fitted, 'outOfFold'>>;

function sumOf(classifiers: Classifier[], weight: number, frame: Frame, intercept = 0): Classifier {
  const members = classifiers.map((classifier) => ({
    weight,
    inputs: range(frame.columns.length),
    classifier,
  }));
  return { predictor: { kind: 'ensemble', combines: 'margins', intercept, members } };
}

/**
 * A model flatters its training events most where their class is rare, so a score that is flat on those is not flat on
 * others. The child is fitted on each half of the rows, and scores the other. A blend has such scores of its own.
 */
export function fitUncorrected(child: Design, frame: Frame, given: Rows, context: NodeContext): Uncorrected {
  const { seed, report, fit } = context;
  if (child.kind === 'blend') return fit(child, frame, given, context) as Uncorrected;
  const { rows } = balancedSet(frame, given);
  const trials = kFolds(HALVES, deriveSeed(seed, 'halves')).map((fold, half) => ({
    design: child,
    fold,
    seed: deriveSeed(seed, 'half', half),
    stopsOnHeldOut: true,
    message: `Half ${half + 1} of ${HALVES}`,
  }));
  let notes: string[] | undefined;
  const noting: NodeContext['fit'] = (...order) => {
    const fitted = fit(...order);
    notes ??= fitted.notes?.map((note) => `First half: ${note}`);
    return fitted;
  };
  const outcomes = [...evaluator(noting, frame, rows).evaluate(trials, report)];
  const halves = outcomes.map(({ classifier }) => classifier);
  return {
    classifier: sumOf(halves, 1 / HALVES, frame),
    outOfFold: { rows, margins: gather(outOfFoldMargins(frame, outcomes, HALVES)[0], rows) },
    notes,
  };
}

export function correctionOf(
  design: Design<'flat'>,
  frame: Frame,
  { outOfFold }: Uncorrected,
  context: FitContext,
): Classifier {
  const weighted = withSignalWeights(frame, weightingOf(design), outOfFold.rows);
  const training = balancedSet(weighted, outOfFold.rows);
  return { predictor: flatCorrection(training, outOfFold.margins, design, context) };
}

/** A flat score knows less than its margins claim. A straight line makes them log-odds again, and leaves it flat. */
function calibration(
  design: Design,
  frame: Frame,
  rows: Rows,
  scores: Float64Array,
): [slope: number, intercept: number] {
  const { weights } = balancedSet(
    withSignalWeights(frame, weightingOf(design), rows),
    rows,
    isBalanced(design),
  );
  const events = {
    inputs: [Float32Array.from(scores)],
    labels: gather(frame.labels, rows),
    weights: gather(weights, rows),
  };
  const { coefficients, intercept } = fitLinear('logistic', events, 1);
  // A score that separates nothing could be turned upside down by chance.
  return coefficients[0] > 0 ? [coefficients[0], intercept] : [1, 0];
}

function notesOn({ variables, classes }: Flat, { columns }: Frame): string[] {
  const seen = variables.filter((name) => columns.some((column) => column.name === name));
  if (classes === 'signal' || seen.length === 0) return [];
  return [
    `The model reads ${seen.join(' and ')}, and so can still shape the background on a finer scale than it was made flat on. ` +
      'To look for a narrow peak in a variable, make it a spectator.',
  ];
}

export const fitFlat: FitNode<'flat'> = (stated, frame, rows, context) => {
  // Users may state this node, so its fields are checked.
  const design = { ...stated, ...parseInput(flatSchema, stated, 'The flat score') };
  if (targetKind(frame) !== 'binary') throw new InputError('Only a score for two classes can be made flat.');
  const [child] = design.children;
  const { seed, report } = context;
  const plain = fitUncorrected(child, frame, rows, { ...context, report: stageOf(report, 0, 1.5) });
  const correction = correctionOf(design, frame, plain, {
    seed,
    report: stageOf(report, 2, 3, 'Flattening the score'),
  });
  const { rows: unseen, margins: before } = plain.outOfFold;
  const after = margins(correction, frame, unseen).map((move, at) => before[at] + move);
  const [slope, intercept] = calibration(design, frame, unseen, after);
  return {
    classifier: sumOf([plain.classifier, correction], slope, frame, intercept),
    members: plain.members,
    // A blend is too costly to cross-validate for its cut.
    outOfFold:
      child.kind === 'blend'
        ? { rows: unseen, margins: after.map((margin) => slope * margin + intercept) }
        : undefined,
    notes: [...(plain.notes ?? []), ...notesOn(design, frame)],
  };
};

/** What a flat design's classifier was before its correction. It is null for any other. */
export function withoutCorrection(design: Design, classifier: Classifier): Classifier | null {
  if (design.kind === 'flat') return membersOf(classifier)[0];
  if (design.kind === 'parameter') return withoutCorrection(design.children[0], classifier);
  if (design.kind !== 'kfold' || design.children[0].kind !== 'flat') return null;
  return {
    predictor: { kind: 'folds', members: membersOf(classifier).map((member) => membersOf(member)[0]) },
  };
}

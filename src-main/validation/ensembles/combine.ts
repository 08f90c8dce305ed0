import { InputError } from '../../contract/errors.ts';
import { type Classifier, MAX_NESTING } from '../../contract/model/classifier.ts';
import type { Design } from '../../contract/model/details.ts';
import { stageOf } from '../../contract/progress.ts';
import type { SignalWeighting } from '../../contract/runs/signals.ts';
import type { Frame } from '../../frames/frame.ts';
import { balancedSet, withSignalWeights } from '../../learners/balance.ts';
import { fitClassifier } from '../../learners/fit.ts';
import type { FitContext, Fitted } from '../../learners/learner.ts';
import { fitLinear } from '../../learners/linear/newton.ts';
import { gather } from '../../kernels/gather.ts';
import { deriveSeed } from '../../numerics/random.ts';
import type { Rows } from '../../numerics/rows.ts';
import { crossValidate, outOfFoldMargins, validationFolds } from '../cross-validate.ts';
import { depthOf, inputsOf, ownColumns } from './design.ts';

export type Combination = Extract<Design, { method: string }>;

const FOLDS = 5;
/** Keeps members that nearly agree from getting large weights of opposite sign. */
const PENALTY = 1;

const weightingOf = (design: Design): SignalWeighting =>
  'features' in design ? design.settings : weightingOf(design.members[0]);

/**
 * Logistic regression on the members' margins (Wolpert, 1992). They are refitted in folds for it: on their own
 * training events, the most overtrained would look the best.
 */
function stackWeights(
  members: Design[],
  frame: Frame,
  given: Rows,
  { seed, report }: FitContext,
): { coefficients: number[]; intercept: number } {
  const { rows, weights } = balancedSet(withSignalWeights(frame, weightingOf(members[0]), given), given);
  const folds = validationFolds(frame, rows, FOLDS, deriveSeed(seed, 'stack'));
  const inputs = members.map((member, index) => {
    const { heldOut } = crossValidate(
      (own, train, context) => fitDesign(member, own, train, context).classifier,
      ownColumns(member, frame),
      folds,
      {
        seed,
        report: stageOf(
          report,
          index,
          members.length,
          `Cross-validating model ${index + 1} of ${members.length}`,
        ),
      },
    );
    return new Float32Array(gather(outOfFoldMargins(frame, folds, heldOut), rows));
  });
  return fitLinear(
    'logistic',
    { inputs, labels: gather(frame.labels, rows), weights: gather(weights, rows) },
    PENALTY,
  );
}

/** `classifiers` are the design's members, already trained on `rows`. */
export function combine(
  design: Combination,
  classifiers: Classifier[],
  frame: Frame,
  rows: Rows,
  context: FitContext,
): Fitted {
  // A member may itself be bagged, which is one level more.
  if (depthOf(design) >= MAX_NESTING)
    throw new InputError(`Averages and stacks may lie at most ${MAX_NESTING - 1} deep.`);
  const { method, members } = design;
  const { coefficients, intercept } =
    method === 'stack'
      ? stackWeights(members, frame, rows, context)
      : { coefficients: members.map(() => 1 / members.length), intercept: 0 };
  return {
    classifier: {
      predictor: {
        kind: 'ensemble',
        // Averaging margins would let the most overconfident member decide.
        combines: method === 'stack' ? 'margins' : 'scores',
        intercept,
        members: members.map((member, index) => ({
          weight: coefficients[index],
          inputs: inputsOf(member, frame),
          classifier: classifiers[index],
        })),
      },
    },
    members: members.map((member, index) => ({ design: member, weight: coefficients[index] })),
  };
}

/** Trains a model from nothing. The frame's columns are the design's features. */
export function fitDesign(design: Design, frame: Frame, rows: Rows, context: FitContext): Fitted {
  if ('features' in design) return fitClassifier(design, frame, rows, context);
  const { seed, report } = context;
  const stages = design.members.length + 1;
  const classifiers = design.members.map((member, index) => {
    const stage = stageOf(report, index, stages, `Model ${index + 1} of ${design.members.length}`);
    return fitDesign(member, ownColumns(member, frame), rows, { seed, report: stage }).classifier;
  });
  return combine(design, classifiers, frame, rows, {
    seed,
    report: stageOf(report, stages - 1, stages, 'Combining'),
  });
}

// Averages and stacks, whose members are models of their own.
import { choiceOf, type Design, findNode, isCombination, learnersOf } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import { type Classifier, MAX_NESTING } from '../../contract/model/classifier.ts';
import type { MemberSummary } from '../../contract/model/details.ts';
import { stageOf } from '../../contract/progress.ts';
import { quantilesOf } from '../../contract/target.ts';
import { kFolds } from '../../frames/folds.ts';
import { type Frame, targetKind } from '../../frames/frame.ts';
import { gather } from '../../kernels/gather.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { joined, type Rows } from '../../numerics/rows.ts';
import { balancedSet, withSignalWeights } from '../balance.ts';
import { withHypotheses } from '../hypotheses.ts';
import { fitLinear } from '../linear/newton.ts';
import { evaluator, outOfFoldMargins, outOfFoldOutputs } from '../trials.ts';
import { type FitNode, inputsOf, type NodeContext, ownColumns } from './node.ts';
import { truthOf, weigh } from './weighing.ts';

const FOLDS = 5;
/** The penalty keeps members that nearly agree from getting large weights of opposite sign. */
const PENALTY = 1;

/**
 * A stack is a logistic regression on its members' margins (Wolpert, 1992). They are refitted in folds for it: on their
 * own training events, the most overtrained would look the best. For other targets it is their best weighted mean.
 */
function stackWeights(
  members: Design[],
  physical: Frame,
  given: Rows,
  { seed, report, fit }: NodeContext,
): { coefficients: number[]; intercept: number } {
  const [{ settings }] = learnersOf(members[0]);
  const frame = withHypotheses(physical, members.map((it) => findNode(it, 'parameter')).find(Boolean), given);
  const { rows, weights } = balancedSet(withSignalWeights(frame, settings, given), given);
  const folds = kFolds(FOLDS, deriveSeed(seed, 'stack'));
  const trials = members.flatMap((design, member) =>
    folds.map((fold, index) => ({
      design,
      features: inputsOf(design, frame),
      fold,
      seed: deriveSeed(seed, 'fold', index),
      message: `Cross-validating model ${member + 1} of ${members.length}`,
    })),
  );
  const outcomes = evaluator(fit, frame, rows).evaluate(trials, report);
  if (targetKind(frame) !== 'binary') {
    const pool = outOfFoldOutputs(frame, outcomes, FOLDS).map((columns) => ({
      margins: joined(
        Float64Array,
        columns.map((own) => gather(own, rows)),
      ),
    }));
    const { weights: shares } = weigh(truthOf(frame, rows, weights, settings), pool);
    return { coefficients: pool.map((model) => shares.get(model) ?? 0), intercept: 0 };
  }
  const inputs = outOfFoldMargins(frame, outcomes, FOLDS).map((own) => new Float32Array(gather(own, rows)));
  return fitLinear(
    'logistic',
    { inputs, labels: gather(frame.labels, rows), weights: gather(weights, rows) },
    PENALTY,
  );
}

const membersOf = (design: Design): Design[] =>
  design.kind !== 'learner' && isCombination(design) ? design.children : [];

/** The number of combinations that lie one within another. */
const depthOf = (design: Design): number => Math.max(0, ...membersOf(design).map((it) => 1 + depthOf(it)));

export const summaryOf = (design: Design): MemberSummary =>
  isCombination(design)
    ? { method: design.kind, members: membersOf(design).map(summaryOf) }
    : { ...choiceOf(design), features: design.features ?? [] };

export function requireShallow(design: Design): void {
  // A member's categories take two levels more, and its bag another.
  const most = MAX_NESTING - 3;
  if (depthOf(design) > most) throw new InputError(`Averages and stacks may lie at most ${most} deep.`);
}

export const fitCombination: FitNode<'average' | 'stack'> = (design, frame, rows, context) => {
  requireShallow(design);
  quantilesOf(design);
  const { kind, children } = design;
  const { seed, report, fit, trained } = context;
  const count = children.length;
  const classifiers: Classifier[] =
    trained ??
    children.map((child, index) => {
      const stage = stageOf(report, index, count + 1, `Model ${index + 1} of ${count}`);
      return fit(child, ownColumns(child, frame), rows, { seed, report: stage }).classifier;
    });
  const lastStage = trained ? report : stageOf(report, count, count + 1, 'Combining');
  const { coefficients, intercept } =
    kind === 'stack'
      ? stackWeights(children, frame, rows, { ...context, report: lastStage })
      : { coefficients: children.map(() => 1 / count), intercept: 0 };
  const members = children.map((child, index) => ({
    weight: coefficients[index],
    inputs: inputsOf(child, frame),
    classifier: classifiers[index],
  }));
  // Averaging margins would let the most overconfident member decide.
  const combines = kind === 'stack' || frame.target.kind === 'values' ? 'margins' : 'scores';
  return {
    classifier: { predictor: { kind: 'ensemble', combines, intercept, members } },
    members: children.map((child, index) => ({ design: summaryOf(child), weight: coefficients[index] })),
  };
};

// The events that pass a model's cut, as a condition on its features.
import type { Model } from '../../contract/model/file.ts';
import type { Boxes } from '../../contract/model/predictors.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { scoreOf } from '../../statistics/scores.ts';
import { type Side, sidesOf, splitAt, undoSteps } from '../splits.ts';

/** With no parts, "all" is true and "any" is false. */
export type Condition = Side | { joins: 'all' | 'any'; parts: Condition[] };

const TRUE: Condition = { joins: 'all', parts: [] };
const FALSE: Condition = { joins: 'any', parts: [] };

function joined(joins: 'all' | 'any', given: Condition[]): Condition {
  const parts = given.flatMap((part) => ('joins' in part && part.joins === joins ? part.parts : [part]));
  const decisive = parts.find((part) => 'joins' in part && part.parts.length === 0);
  return decisive ?? (parts.length === 1 ? parts[0] : { joins, parts });
}

const isAlways = (condition: Condition): boolean =>
  'joins' in condition && condition.joins === 'all' && condition.parts.length === 0;

function treeSelection({ trees: [tree], intercept, sumsToScore }: Trees, cut: number): Condition {
  const from = (node: number): Condition => {
    const sum = intercept + tree.value[node];
    if (tree.feature[node] < 0) return (sumsToScore ? sum : scoreOf(sum)) >= cut ? TRUE : FALSE;
    const branches = [from(tree.low[node]), from(tree.low[node] + 1)];
    // Where one side always passes, the other need not be told apart from it.
    const [low, high] = branches.map((branch, at) =>
      isAlways(branches[1 - at])
        ? branch
        : joined('all', [{ ...splitAt(tree, node), low: at === 0 }, branch]),
    );
    return joined('any', [low, high]);
  };
  return from(0);
}

function implies(tight: Side, loose: Side): boolean {
  if (tight.feature !== loose.feature || tight.low !== loose.low) return false;
  const keepsMissing = ({ low, missingGoesLow }: Side): boolean => low === missingGoesLow;
  const within = tight.low ? tight.threshold <= loose.threshold : tight.threshold >= loose.threshold;
  return within && (keepsMissing(loose) || !keepsMissing(tight));
}

function boxSelection({ boxes, outside }: Boxes, cut: number): Condition {
  let selection = scoreOf(outside) >= cut ? TRUE : FALSE;
  /** A later box, all of whose events pass. */
  let enclosing: Side[] | null = null;
  for (const { windows, margin } of boxes.toReversed()) {
    const sides = sidesOf(windows);
    if (scoreOf(margin) < cut) {
      const beyond = sides.map((side) => ({ ...side, low: !side.low }));
      [selection, enclosing] = [joined('all', [joined('any', beyond), selection]), null];
    } else if (!enclosing?.every((loose) => sides.some((tight) => implies(tight, loose)))) {
      [selection, enclosing] = [joined('any', [joined('all', sides), selection]), sides];
    }
  }
  return selection;
}

const sidesIn = (condition: Condition): Side[] =>
  'joins' in condition ? condition.parts.flatMap(sidesIn) : [condition];

export function selectionOf({ classifier: { steps, predictor }, cut }: Model): Condition {
  if (predictor.kind !== 'trees' && predictor.kind !== 'boxes')
    throw new Error(`A model of ${predictor.kind} is no selection.`);
  const selection = predictor.kind === 'trees' ? treeSelection(predictor, cut) : boxSelection(predictor, cut);
  undoSteps(sidesIn(selection), steps);
  return selection;
}

// A model as one sum of trees on its features, which is all that XGBoost and TMVA can hold.
import { range, transpose } from 'd3-array';
import { type Categories, type Classifier, isConstant } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { capOf, outputCountOf } from '../../contract/target.ts';
import { byOutput, ofOutputs } from '../../models/trees.ts';
import { type Frame, memoryColumn } from '../../frames/frame.ts';
import { floatAbove, floatText, HIGHEST_FLOAT } from '../../numerics/float32.ts';
import { leafOf, switchingTree } from './switching-tree.ts';
import type { Written } from './format.ts';
import { featureSentinels, loneMembers, quoted } from './inputs.ts';
import { imputes, isUndoable, undoSteps, withSplits } from '../splits.ts';

/** The classifier's lone members must all be trees. */
function sumObstacle({ predictor }: Classifier, isMember: boolean): string | undefined {
  if (predictor.kind === 'folds') return 'it has k-fold models among its members';
  if (predictor.kind === 'trees' && isMember && predictor.sumsToScore)
    return 'it adds the log-odds of forests, which is no sum of trees';
  if (predictor.kind === 'trees' && predictor.sumsToScore && predictor.intercepts)
    return "its classes' shares are no softmax of sums of trees";
  if (predictor.kind === 'categories') {
    if (!isConstant(predictor.members[predictor.values.length]))
      return 'it has a model for the events in no category';
    return predictor.members.map((member) => sumObstacle(member, true)).find(Boolean);
  }
  if (predictor.kind !== 'ensemble') return undefined;
  if (predictor.combines === 'classes') return 'it has a model for each class, which is no sum of trees';
  if (predictor.combines === 'scores') return 'it averages scores, which is no sum of trees';
  return predictor.members.map(({ classifier }) => sumObstacle(classifier, true)).find(Boolean);
}

const foldsOf = (classifier: Classifier): Classifier[] =>
  classifier.predictor.kind === 'folds' ? classifier.predictor.members : [classifier];

/** The inverse of `foldsOf`. */
export const joinFolds = (members: Classifier[]): Classifier =>
  members.length > 1 ? { predictor: { kind: 'folds', members } } : members[0];

export function treesObstacle(model: Model): string | undefined {
  if (capOf(model.target)) return 'its factor is a capped exponential';
  const members = loneMembers(model).map(({ classifier }) => classifier);
  if (members.some(({ predictor }) => predictor.kind !== 'trees')) return 'it is not made of trees';
  if (!members.every(isUndoable)) return 'its trees cut on mixtures of features';
  if (new Set(members.filter((it) => !isConstant(it)).map(imputes)).size > 1)
    return 'only some of its members fill in missing values';
  return foldsOf(model.classifier)
    .map((fold) => sumObstacle(fold, false))
    .find(Boolean);
}

/** One tree picks each category's intercept, and each of the members' trees gives 0 outside its own. */
function categoriesSum({ input, values, members }: Categories, output: number): Trees {
  const sums = members.map((member) => oneSum(member, output));
  const outside = sums[values.length].intercept;
  const intercepts = values.map((value, at) => ({ value, tree: leafOf(sums[at].intercept) }));
  const trees = values.flatMap((value, at) =>
    sums[at].trees.map((tree) => switchingTree(input, [{ value, tree }], 0)),
  );
  return { kind: 'trees', intercept: 0, trees: [switchingTree(input, intercepts, outside), ...trees] };
}

function oneSum({ steps, predictor }: Classifier, output: number): Trees {
  if (predictor.kind === 'trees') {
    const own = byOutput(predictor)[output];
    return { ...own, trees: withSplits(own.trees, (splits) => undoSteps(splits, steps)) };
  }
  if (predictor.kind === 'categories') return categoriesSum(predictor, output);
  if (predictor.kind !== 'ensemble') throw new Error(`A model of ${predictor.kind} is no sum of trees.`);
  let intercept = predictor.intercepts?.[output] ?? predictor.intercept;
  const trees = predictor.members.flatMap(({ weight, inputs, classifier }) => {
    const member = oneSum(classifier, output);
    intercept += weight * member.intercept;
    return member.trees.map((tree) => ({
      ...tree,
      feature: tree.feature.map((input) => (input < 0 ? -1 : inputs[input])),
      value: tree.value.map((value) => weight * value),
    }));
  });
  return { kind: 'trees', intercept, trees };
}

/** One sum for each fold of a k-fold model, or else just one. */
export const plainTrees = ({ classifier, target }: Model): Trees[] =>
  foldsOf(classifier).map((fold) =>
    ofOutputs(range(outputCountOf(target)).map((output) => oneSum(fold, output))),
  );

/** The trees, which take the outputs in turn, with each intercept less `base` added to its first tree's leaves. */
export function withInterceptInside(sum: Trees, base = 0): Tree[] {
  const runs = byOutput(sum).map(({ intercept, trees: [first = leafOf(0), ...rest] }) => [
    { ...first, value: first.value.map((value) => value + intercept - base) },
    ...rest,
  ]);
  return transpose<Tree>(runs).flat();
}

/** Imputation treats an infinite value as missing, which a threshold cannot. */
export const fillsInfinities = (model: Model): boolean =>
  loneMembers(model).some(({ classifier }) => imputes(classifier));

/** For a consumer that cannot be passed NaN: a feature, and the float that it is given where missing. */
export interface FilledInput {
  feature: number;
  fill: 'lowest' | 'highest';
}

/** Every feature filled low, then those that some split sends high again, filled high. */
export function withFilledInputs(sums: Trees[], features: number): { inputs: FilledInput[]; sums: Trees[] } {
  const inputs = Array.from({ length: features }, (_, feature): FilledInput => ({ feature, fill: 'lowest' }));
  const second = new Map<number, number>();
  const rewired = sums.map((sum) => ({
    ...sum,
    trees: withSplits(sum.trees, (splits) => {
      for (const split of splits) {
        const { feature, threshold, missingGoesLow } = split;
        if (missingGoesLow) split.threshold = Math.max(threshold, floatAbove(-HIGHEST_FLOAT));
        else {
          split.feature = second.get(feature) ?? inputs.push({ feature, fill: 'highest' }) - 1;
          second.set(feature, split.feature);
        }
      }
    }),
  }));
  return { inputs, sums: rewired };
}

export function filledFrame(frame: Frame, inputs: FilledInput[]): Frame {
  const columns = inputs.map(({ feature, fill }) => {
    const instead = fill === 'lowest' ? -HIGHEST_FLOAT : HIGHEST_FLOAT;
    const values = frame.columns[feature].values();
    return memoryColumn(
      '',
      values.map((value) => (Number.isNaN(value) ? instead : value)),
    );
  });
  return { ...frame, columns };
}

/** The C++ statements that make `inputs` from the features `x`. */
export function fillingCode(model: Model, inputs: FilledInput[]): string {
  const sentinels = featureSentinels(model);
  const absent = fillsInfinities(model) ? '!std::isfinite' : 'std::isnan';
  const lines = inputs.map(({ feature, fill }) => {
    const value = `x[${feature}]`;
    const tests = [`${absent}(${value})`, ...sentinels[feature].map((it) => `${value} == ${floatText(it)}f`)];
    return `      ${tests.join(' || ')} ? ${fill} : ${value},  // ${quoted(model.recipe.features[feature])}`;
  });
  return [
    '  const float lowest = std::numeric_limits<float>::lowest();',
    ...(inputs.some(({ fill }) => fill === 'highest') ? ['  const float highest = -lowest;'] : []),
    '  const std::vector<float> inputs = {',
    ...lines,
    '  };',
  ].join('\n');
}

/** A single sum is the file itself. Folds are files of their own, so that none is mistaken for the whole model. */
export function foldFiles(
  texts: string[],
  file: string,
  extension: string,
  indexOf: (files: string[]) => string,
): Required<Pick<Written, 'content' | 'companions' | 'notes'>> & { files: string[] } {
  if (texts.length === 1) return { files: [file], content: texts[0], companions: [], notes: [] };
  const companions = texts.map((content, fold) => ({ ending: `.fold${fold}.${extension}`, content }));
  const files = companions.map(({ ending }) => file + ending);
  const note = `Each of the ${files.length} folds is a file of its own. The main file only lists them, with the rule.`;
  return { files, content: indexOf(files), companions, notes: [note] };
}

export function fillingNotes(consumer: string, { recipe }: Model, inputs: FilledInput[]): string[] {
  const twice = inputs.length - recipe.features.length;
  const second = ` It passes ${twice} of the features again at the end, with the highest float instead.`;
  return [
    `For ${consumer} the snippet passes the lowest float for a missing value.${twice > 0 ? second : ''}`,
  ];
}

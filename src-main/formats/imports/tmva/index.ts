import { group } from 'd3-array';
import { InputError } from '../../../contract/errors.ts';
import { ExpressionError } from '../../../contract/expressions.ts';
import type { Trees } from '../../../contract/model/trees.ts';
import { outputCountOf } from '../../../contract/target.ts';
import { parseExpression } from '../../../expressions/parse.ts';
import { lowestReaching } from '../../../numerics/float32.ts';
import { type Meaning, ofClasses, ofValue, type OutsideModel, ownMeaning, ownSentinels } from '../outside.ts';
import { readCategories, type TmvaMethod } from './category.ts';
import { CERTAIN, readForest, readSums, type Voting } from './forest.ts';
import { LINEAR_METHODS, LINEAR_NOTES, readLinear } from './linear.ts';
import { readTransformations, type Transformation } from './transformations.ts';
import { childOf, childrenOf, rootElement, type XmlElement } from './xml.ts';

export const OWN_CREATOR = 'Separatrix';

const BOOST_TYPES = ['AdaBoost', 'RealAdaBoost', 'AdaCost', 'Bagging', 'Grad'];

const release = (major: number, minor: number, patch: number): number => (major << 16) + (minor << 8) + patch;

/** Before 5.34/20, and in 6.00, a value on a cut went with those below it. */
function includesCut(rootRelease = ''): boolean {
  const code = Number(/\[(\d+)\]/.exec(rootRelease)?.[1] ?? Infinity);
  return code >= release(6, 2, 0) || (code >= release(5, 34, 20) && code < release(6, 0, 0));
}

/** A variable is a formula, named by its own text, unless it is one column or can only be the name of one. */
function inputOf(text: string): { name: string; expression: string | null } {
  try {
    const parsed = parseExpression(text);
    return parsed.kind === 'column'
      ? { name: parsed.name, expression: null }
      : { name: text, expression: text };
  } catch (error) {
    if (error instanceof ExpressionError) return { name: text, expression: null };
    throw error;
  }
}

/** Moves the thresholds, in place, to where they part the values as they parted the transformed ones. */
function undo({ trees }: Trees, maps: NonNullable<Transformation['maps']>): void {
  const splits = trees.flatMap((tree) => tree.feature.map((feature, node) => ({ tree, node, feature })));
  for (const [feature, own] of group(splits, (split) => split.feature)) {
    if (!maps[feature]) continue;
    const targets = own.map(({ tree, node }) => tree.threshold[node]);
    const moved = lowestReaching(targets, (values) => values.map((value) => maps[feature](value)));
    own.forEach(({ tree, node }, at) => (tree.threshold[node] = moved[at]));
  }
}

function namedValues(parent: XmlElement, valueOf: (child: XmlElement) => string): Map<string, string> {
  return new Map(childrenOf(parent).map((child) => [child.attributes.name, valueOf(child)]));
}

export function readTmva(text: string): OutsideModel {
  const setup = rootElement(text);
  if (setup?.name === 'Folds') throw new InputError('it only lists the files of a k-fold model');
  if (setup?.name !== 'MethodSetup') throw new InputError('it is XML, but not a TMVA weights file');
  return methodOf(setup) === 'Category' ? readCategories(setup, readMethod) : readMethod(setup);
}

const methodOf = ({ attributes }: XmlElement): string => (attributes.Method ?? '').split('::')[0];

function inputsOf(variables: XmlElement[], key: string): Pick<OutsideModel, 'features' | 'formulas'> {
  const inputs = variables.map(({ attributes }) => inputOf(attributes[key] ?? ''));
  return {
    features: inputs.map(({ name }) => name),
    formulas: inputs.flatMap(({ name, expression }) => (expression === null ? [] : [{ name, expression }])),
  };
}

function meaningOf(setup: XmlElement, analysis: string): Meaning {
  if (analysis === 'Classification') return { notes: [] };
  if (analysis === 'Multiclass') {
    const names = childrenOf(childOf(setup, 'Classes'), 'Class').map(
      ({ attributes }) => attributes.Name ?? '',
    );
    return ofClasses(names, Math.max(0, names.indexOf('Signal')));
  }
  if (analysis !== 'Regression') throw new InputError(`its AnalysisType, ${analysis}, is not known`);
  const targets = childrenOf(childOf(setup, 'Targets'), 'Target');
  if (targets.length !== 1) throw new InputError(`it has ${targets.length} targets, and a BDT predicts one`);
  return ofValue(targets[0].attributes.Expression);
}

function inTargetsUnit(sums: Trees, { target }: Transformation): Trees {
  if (!target) return sums;
  const trees = sums.trees.map((tree) => ({
    ...tree,
    value: tree.value.map((value) => target.factor * value),
  }));
  return { ...sums, intercept: target.offset + target.factor * sums.intercept, trees };
}

function readMethod(setup: XmlElement): TmvaMethod {
  const method = methodOf(setup);
  if (method !== 'BDT' && !LINEAR_METHODS.includes(method))
    throw new InputError(
      `its method is ${method}, and only BDT, Fisher, LD and a Category of these are read`,
    );
  const info = namedValues(childOf(setup, 'GeneralInfo'), ({ attributes }) => attributes.value);
  const options = namedValues(childOf(setup, 'Options'), (option) => option.text.trim());
  const analysis = info.get('AnalysisType') ?? 'Classification';
  if (analysis !== 'Classification' && method !== 'BDT')
    throw new InputError(`it is a ${analysis} model, of which only a BDT is read`);

  const variables = childrenOf(childOf(setup, 'Variables'), 'Variable');
  const key = info.get('Creator') === OWN_CREATOR ? 'Title' : 'Expression';
  const common = {
    ...inputsOf(variables, key),
    sentinels: ownSentinels(info.get('Sentinels')),
    learner: 'tmva',
  };
  if (method !== 'BDT')
    return {
      ...common,
      classifier: readLinear(setup, variables),
      settings: { method },
      notes: LINEAR_NOTES,
      zero: 0,
    };

  const weights = childOf(setup, 'Weights');
  const boost = options.get('BoostType') ?? 'AdaBoost';
  if (boost === 'AdaBoostR2')
    throw new InputError(
      'AdaBoostR2 takes a trimmed median of its trees, which is no sum. Train it with BoostType=Grad',
    );
  if (!BOOST_TYPES.includes(boost))
    throw new InputError(`its BoostType, ${boost}, is none of ${BOOST_TYPES.join(', ')}`);
  const isOn = (option: string): boolean => !/^(f|0)/i.test(options.get(option) ?? 'True');
  const isRegression = (weights.attributes.AnalysisType ?? weights.attributes.TreeType) === '1';
  const voting: Voting = {
    isGradient: boost === 'Grad',
    leaf: isRegression ? 'res' : isOn('UseYesNoLeaf') && boost !== 'Grad' ? 'nType' : 'purity',
    isWeighted: isOn('UseWeightedTrees'),
    includesCut: includesCut(info.get('ROOT Release')),
  };
  const own = info.get('Creator') === OWN_CREATOR && info.get('Target');
  const { target, discriminant, notes } = own ? ownMeaning(own) : meaningOf(setup, analysis);
  const isScore = target?.kind !== 'values' && !discriminant;
  const sums = isScore
    ? readForest(weights, voting, variables.length)
    : readSums(weights, voting, outputCountOf(target));

  // Those after the last that mixes variables go into the thresholds, which is exact.
  const transformations = readTransformations(childrenOf(setup, 'Transformations')[0], variables);
  const predictor = transformations.reduceRight(inTargetsUnit, sums);
  const unmixed = transformations.splice(transformations.findLastIndex(({ maps }) => !maps) + 1);
  for (const { maps } of unmixed.reverse()) undo(predictor, maps ?? []);
  const steps = transformations.flatMap((transformation) => transformation.steps());

  const isPurity = voting.leaf === 'purity' && !voting.isGradient;
  return {
    ...common,
    zero: isPurity ? -CERTAIN : 0,
    classifier: { ...(steps.length > 0 && { steps }), predictor, ...(discriminant && { discriminant }) },
    target,
    settings: { boost, trees: predictor.trees.length },
    notes: [
      ...(isScore
        ? [
            isPurity
              ? "The score is TMVA's response."
              : "The score is (r + 1) / 2, where r is TMVA's response.",
          ]
        : notes),
      'TMVA has no missing values. Here one counts as lower than any number.',
    ],
  };
}

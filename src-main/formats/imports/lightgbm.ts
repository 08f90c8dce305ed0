// The text of LightGBM's save_model.
import { InputError } from '../../contract/errors.ts';
import type { Tree } from '../../contract/model/trees.ts';
import { outputCountOf } from '../../contract/target.ts';
import { finiteFloat, floatAbove, floatAtLeast } from '../../numerics/float32.ts';
import { layOut, type Meaning, ofClasses, ofValue, type OutsideModel, summedByOutput } from './outside.ts';

/** The bits of a split's `decision_type`. */
const [CATEGORICAL, DEFAULT_LEFT, ZERO_IS_MISSING, NAN_IS_MISSING] = [1, 2, 4, 8];

type Section = Map<string, string>;

const sectionOf = (text: string): Section =>
  new Map(
    text.split(/\r?\n/).map((line) => {
      const [key] = line.split('=', 1);
      return [key, line.slice(key.length + 1)];
    }),
  );

const damaged = (cause: string): InputError => new InputError(`it is damaged, as ${cause}`);

/** LightGBM goes left at or below a double, and our trees below a float32. */
function thresholdOf(bound: number): number {
  const float = floatAtLeast(bound);
  return float > bound ? float : finiteFloat(floatAbove(float));
}

/** It notes in `missing` what each feature's splits take for a missing value. */
function readTree(section: Section, weight: number, missing: Map<number, number>): Tree {
  if (section.get('is_linear') === '1')
    throw new InputError('its leaves are linear models. Train it without linear_tree');
  const column = (key: string, fallback?: number): ((node: number) => number) => {
    const numbers = (section.get(key) ?? '')
      .split(' ')
      .map((word) => parseFloat(word.replace('inf', 'Infinity')));
    return (node) => {
      const value = numbers[node] >= -Infinity ? numbers[node] : fallback;
      if (value === undefined) throw damaged(`a tree lacks its ${key}`);
      return value;
    };
  };
  const keys = ['split_feature', 'threshold', 'decision_type', 'left_child', 'right_child', 'leaf_value'];
  const [featureAt, boundAt, typeAt, leftOf, rightOf, valueAt] = keys.map((key) => column(key));
  const [forkCount, leafCount] = ['internal_count', 'leaf_count'].map((key) => column(key, NaN));
  const isLeaf = section.get('num_leaves') === '1';
  // A leaf is the complement of its number.
  return layOut(
    isLeaf ? ~0 : 0,
    (node) => {
      if (node < 0) return weight * valueAt(~node);
      const [feature, bound, type] = [featureAt(node), boundAt(node), typeAt(node)];
      if (type & CATEGORICAL) throw new InputError('it has categorical splits. Train it on numbers');
      const special = type & (ZERO_IS_MISSING | NAN_IS_MISSING);
      missing.set(feature, (missing.get(feature) ?? 0) | special);
      return {
        feature,
        threshold: thresholdOf(bound),
        // A feature that had no missing value in training takes one for 0.
        missingGoesLow: special ? Boolean(type & DEFAULT_LEFT) : bound >= 0,
        children: [leftOf(node), rightOf(node)],
      };
    },
    (node) => (isLeaf ? 1 : node < 0 ? leafCount(~node) : forkCount(node)),
  );
}

/** Their sum is the value itself. */
const REGRESSIONS = ['regression', 'regression_l1', 'huber', 'fair', 'quantile', 'mape'];

/** `weights` multiply the trees of a round, for the sums to be the outputs. */
function meaningOf(header: Section): Meaning & { weights: number[] } {
  const [objective, ...options] = (header.get('objective') ?? 'custom').split(' ');
  const classes = Number(header.get('num_class'));
  if (objective === 'multiclass' && classes > 2)
    return { ...ofClasses(classes, 1), weights: Array<number>(classes).fill(1) };
  if (REGRESSIONS.includes(objective) && !options.includes('sqrt')) return { ...ofValue(), weights: [1] };
  const notes = ["The score is LightGBM's probability of class 1."];
  if (objective === 'binary')
    return { notes, weights: [Number(options.find((it) => it.startsWith('sigmoid:'))?.slice(8) ?? 1)] };
  if (objective === 'cross_entropy') return { notes, weights: [1] };
  if (objective === 'multiclass') return { notes, weights: [-1, 1] };
  throw new InputError(
    `its objective, ${header.get('objective') ?? objective}, gives neither a softmax, a sigmoid nor a plain sum of trees`,
  );
}

export function readLightgbm(text: string): OutsideModel {
  const end = text.search(/^end of trees/m);
  if (end < 0) throw damaged('it ends before its trees do');
  if (/^pandas_categorical:\[\[/m.test(text))
    throw new InputError("it reads pandas's categories by their codes. Train it on numbers");
  const [header, ...sections] = text
    .slice(0, end)
    .split(/^Tree=/m)
    .map(sectionOf);
  const features = header.get('feature_names')?.split(' ') ?? [];
  if (features.length !== Number(header.get('max_feature_idx')) + 1)
    throw damaged('it does not name each feature');
  if (sections.length !== (header.get('tree_sizes')?.split(' ').length ?? sections.length))
    throw damaged('some of its trees are missing');

  const { weights, target, discriminant, notes } = meaningOf(header);
  // A random forest gives the mean of its rounds.
  const share = header.has('average_output') ? weights.length / sections.length : 1;
  const missing = new Map<number, number>();
  const trees = sections.map((section, at) =>
    readTree(section, share * weights[at % weights.length], missing),
  );
  if ([...missing.values()].includes(ZERO_IS_MISSING | NAN_IS_MISSING))
    throw new InputError('only some of its trees take zero for a missing value');
  const zeroed = features.filter((_, at) => missing.get(at) === ZERO_IS_MISSING);
  return {
    features,
    formulas: [],
    sentinels: zeroed.length > 0 ? [{ value: 0, columns: zeroed }] : [],
    classifier: {
      predictor: summedByOutput(Array<number>(outputCountOf(target)).fill(0), trees),
      discriminant,
    },
    target,
    learner: 'lightgbm',
    settings: { objective: String(header.get('objective')), trees: trees.length },
    notes: [
      ...notes,
      ...(zeroed.length > 0 ? ['It takes 0 for a missing value, as it was trained to.'] : []),
      ...(features[0] === 'Column_0'
        ? ['The file does not name its features, so they are Column_0 and so on, unless you name them.']
        : []),
    ],
  };
}

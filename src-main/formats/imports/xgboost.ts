import { z } from 'zod';
import { InputError, parseInput } from '../../contract/errors.ts';
import type { Tree } from '../../contract/model/trees.ts';
import { outputCountOf } from '../../contract/target.ts';
import { marginOf } from '../../statistics/scores.ts';
import { finiteFloat, HIGHEST_FLOAT } from '../../numerics/float32.ts';
import {
  layOut,
  type Meaning,
  ofClasses,
  ofValue,
  type OutsideModel,
  ownMeaning,
  ownSentinels,
  summedByOutput,
  summingToScore,
} from './outside.ts';
import { parseUbjson } from './ubjson.ts';

const MAX_FEATURES = 100_000;

const integers = z.array(z.int());
const count = z.coerce.number().int().nonnegative();

const treeSchema = z.object({
  left_children: integers,
  right_children: integers,
  split_indices: integers,
  split_conditions: z.array(z.number().nullable()),
  default_left: z.array(z.union([z.int(), z.boolean()])),
  split_type: integers.default([]),
  sum_hessian: z.array(z.number().nullable()).default([]),
  tree_param: z.object({ size_leaf_vector: count.default(1) }),
});

const forestSchema = z.object({
  trees: z.array(treeSchema),
  /** The class of each tree. */
  tree_info: integers,
  gbtree_model_param: z.object({ num_parallel_tree: count.optional() }),
  weight_drop: z.array(z.number()).optional(),
});

const learnerSchema = z.object({
  attributes: z.record(z.string(), z.string()).default({}),
  feature_names: z.array(z.string()).default([]),
  objective: z.object({
    name: z.string(),
    quantile_loss_param: z.object({ quantile_alpha: z.string() }).optional(),
  }),
  learner_model_param: z.object({
    base_score: z.string(),
    num_class: count,
    num_feature: count.max(MAX_FEATURES),
    num_target: count.default(1),
  }),
  gradient_booster: z.object({
    name: z.string(),
    model: z.unknown().optional(),
    // DART wraps its trees once more, beside their weights.
    gbtree: z.object({ model: z.unknown() }).optional(),
    weight_drop: z.array(z.number()).optional(),
  }),
});
type Learner = z.infer<typeof learnerSchema>;

/** XGBoost 1 keeps a classifier's own settings in the attribute `scikit_learn`. Later releases keep none. */
const wrapperSchema = z.object({ missing: z.number().nullish(), num_parallel_tree: z.int().nullish() });

/** Their base score is a probability, where that of the rest is added as it is. */
const LOGISTIC = ['binary:logistic', 'reg:logistic'];
const CLASSIFYING = [...LOGISTIC, 'binary:logitraw', 'multi:softprob', 'multi:softmax'];
/** Their sum is the value itself. */
const REGRESSIONS = [
  'squarederror',
  'linear',
  'squaredlogerror',
  'pseudohubererror',
  'absoluteerror',
  'quantileerror',
].map((loss) => `reg:${loss}`);

const numbersIn = (list: string): number[] =>
  list
    .replace(/[[\]()]/g, '')
    .split(',')
    .map(Number);

/** XGBoost writes numbers that JSON does not have. */
const IN_JSON = new Map([
  ['NaN', 'null'],
  ['Infinity', `${HIGHEST_FLOAT}`],
]);

function parseJson(text: string): unknown {
  try {
    // Strings are matched too, so that no name is changed.
    return JSON.parse(
      text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity/g, (word) => IN_JSON.get(word) ?? word),
    );
  } catch {
    throw new InputError('it is damaged, as it is not whole JSON');
  }
}

function readTree(tree: z.infer<typeof treeSchema>, weight: number): Tree {
  if (tree.tree_param.size_leaf_vector > 1) throw new InputError('its leaves hold several outputs each');
  return layOut(
    0,
    (node) => {
      if (tree.split_type[node]) throw new InputError('it has categorical splits. Train it on numbers');
      const value = finiteFloat(tree.split_conditions[node] ?? NaN);
      if (Number.isNaN(value)) throw new InputError('it is damaged, as a node has no value');
      if (tree.left_children[node] < 0) return weight * value;
      return {
        feature: tree.split_indices[node],
        threshold: value,
        missingGoesLow: Boolean(tree.default_left[node]),
        children: [tree.left_children[node], tree.right_children[node]],
      };
    },
    (node) => tree.sum_hessian[node] ?? NaN,
  );
}

function featureNames({
  attributes,
  feature_names: names,
  learner_model_param: sizes,
}: Learner): string[] | null {
  // Separatrix's own exports keep them in an attribute.
  const own = attributes.summary && attributes.features;
  const given = own ? parseInput(z.array(z.string()), parseJson(own), 'it is damaged') : names;
  return given.length === sizes.num_feature ? given : null;
}

function meaningOf({ attributes, objective, learner_model_param: sizes }: Learner): Meaning {
  if (attributes.summary && attributes.target) return ownMeaning(attributes.target);
  if (objective.name === 'reg:quantileerror' && sizes.num_target > 1) {
    const quantiles = numbersIn(objective.quantile_loss_param?.quantile_alpha ?? '').map((own) =>
      Number(own.toPrecision(6)),
    );
    if (!quantiles.includes(0.5))
      throw new InputError('its quantiles lack 0.5, which would be its prediction');
    return ofValue(
      undefined,
      quantiles.sort((a, b) => a - b),
    );
  }
  if (sizes.num_target > 1) throw new InputError('it has several targets');
  if (sizes.num_class > 2) return ofClasses(sizes.num_class, 1);
  // Separatrix exports a forest of two classes as a regression of its score.
  if (REGRESSIONS.includes(objective.name) && !attributes.summary) return ofValue();
  return { notes: ["The score is XGBoost's probability of class 1."] };
}

function readModel(content: unknown): OutsideModel {
  const { learner, version } = parseInput(
    z.object({ learner: learnerSchema, version: integers.default([]) }),
    content,
    'it is damaged',
  );
  const { attributes, gradient_booster: booster, learner_model_param: sizes } = learner;
  const objective = learner.objective.name;
  if (booster.name === 'gblinear') throw new InputError('it is a linear booster, and only trees are read');
  if (![...CLASSIFYING, ...REGRESSIONS].includes(objective))
    throw new InputError(`its objective, ${objective}, gives neither probabilities nor a plain sum of trees`);
  const { target, discriminant, notes } = meaningOf(learner);
  const outputs = outputCountOf(target);

  const forest = parseInput(forestSchema, booster.gbtree?.model ?? booster.model, 'it is damaged');
  const weights = booster.weight_drop ?? forest.weight_drop;
  const hasTwoSums = objective.startsWith('multi:') && outputs === 1;
  // scikit-learn's wrapper stops at the best round, where a plain Booster uses every tree.
  const stopsEarly = attributes.scikit_learn !== undefined && attributes.best_iteration !== undefined;
  const wrapper = parseInput(wrapperSchema, parseJson(attributes.scikit_learn ?? '{}'), 'it is damaged');
  const parallel = forest.gbtree_model_param.num_parallel_tree ?? wrapper.num_parallel_tree ?? 1;
  const rounds = stopsEarly ? Number(attributes.best_iteration) + 1 : Infinity;
  const trees = forest.trees
    .slice(0, rounds * parallel * (hasTwoSums ? 2 : outputs))
    .map((tree, at) =>
      readTree(tree, (weights?.[at] ?? 1) * (hasTwoSums && forest.tree_info[at] === 0 ? -1 : 1)),
    );
  // Before 1.3.1 the base score of raw margins was a probability too.
  const isEarly = version[0] === 1 && 100 * version[1] + version[2] < 301;
  const isProbability = LOGISTIC.includes(objective) || (isEarly && objective === 'binary:logitraw');
  const bases = numbersIn(sizes.base_score)
    .map(Math.fround)
    .map(isProbability ? marginOf : Number);
  const baseOf = (output: number): number => bases[output] ?? bases[0];
  const intercepts = hasTwoSums
    ? [baseOf(1) - baseOf(0)]
    : Array.from({ length: outputs }, (_, k) => baseOf(k));
  const predictor =
    REGRESSIONS.includes(objective) && target?.kind !== 'values'
      ? summingToScore(intercepts[0], trees)
      : summedByOutput(intercepts, trees, (tree) => (outputs > 1 ? forest.tree_info[tree] : 0));

  const names = featureNames(learner);
  const features = names ?? Array.from({ length: sizes.num_feature }, (_, at) => `f${at}`);
  const { missing = null } = wrapper;
  return {
    features,
    formulas: [],
    sentinels:
      missing === null ? ownSentinels(attributes.sentinels) : [{ value: missing, columns: features }],
    classifier: { predictor, discriminant },
    target,
    learner: 'xgboost',
    settings: { objective, trees: trees.length },
    notes: [
      ...notes,
      ...(missing === null ? [] : [`It takes ${missing} for a missing value, as XGBClassifier does.`]),
      ...(stopsEarly ? [`It stops at its best round, ${rounds}, as XGBClassifier does.`] : []),
      ...(names
        ? []
        : ['The file does not name its features, so they are f0, f1 and so on, unless you name them.']),
    ],
  };
}

export const readXgboost = (text: string): OutsideModel => readModel(parseJson(text));

const asInJson = (value: number): number | null =>
  Number.isNaN(value) ? null : Number.isFinite(value) ? value : finiteFloat(value);

export const readBinaryXgboost = (_: string, bytes: Buffer): OutsideModel =>
  readModel(parseUbjson(bytes, asInJson));

import { range } from 'd3-array';
import type { Model } from '../../contract/model/file.ts';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { outputCountOf } from '../../contract/target.ts';
import { coversOf } from '../../models/covers.ts';
import { outputs } from '../../models/score.ts';
import { floatText } from '../../numerics/float32.ts';
import { readXgboost } from '../imports/xgboost.ts';
import { answersOf, linkOf, predictsValue } from './answers.ts';
import type { Format } from './format.ts';
import { namedCuts, type Target } from './target.ts';
import { eventIdName, featureSentinels, quoted, targetJson } from './inputs.ts';
import {
  fillsInfinities,
  foldFiles,
  joinFolds,
  plainTrees,
  treesObstacle,
  withInterceptInside,
} from './plain-trees.ts';
import { pythonSnippet } from './python.ts';
import { forRbdt } from './rbdt.ts';

const NO_PARENT = 2 ** 31 - 1;
const BASE_SCORE = 0.5;

/** By hand, as XGBoost refuses a float that is spelled like an integer. */
function treeJson(tree: Tree, id: number, features: number): string {
  const { feature, threshold, missingGoesLow, low, value, gain } = tree;
  const nodes = range(feature.length);
  const byNode = (ofSplit: (node: number) => number, ofLeaf: (node: number) => number): number[] =>
    nodes.map((node) => (feature[node] < 0 ? ofLeaf : ofSplit)(node));
  const [zero, none] = [() => 0, () => -1];
  const leafValue = (node: number): number => value[node];
  const parents = nodes.map(() => NO_PARENT);
  for (const node of nodes) if (feature[node] >= 0) parents.fill(node, low[node], low[node] + 2);

  const floats = {
    base_weights: byNode(zero, leafValue),
    loss_changes: byNode((node) => gain?.[node] ?? 0, zero),
    split_conditions: byNode((node) => threshold[node], leafValue),
    sum_hessian: coversOf(tree),
  };
  const rest = JSON.stringify({
    ...{ categories: [], categories_nodes: [], categories_segments: [], categories_sizes: [] },
    // Before 1.6 XGBoost reads only booleans here. Since then it reads integers too.
    default_left: nodes.map((node) => feature[node] >= 0 && missingGoesLow[node]),
    id,
    // XGBoost 1.2 and earlier insist on these, and do not score with them.
    leaf_child_counts: nodes.map(zero),
    left_children: byNode((node) => low[node], none),
    right_children: byNode((node) => low[node] + 1, none),
    parents,
    split_indices: byNode((node) => feature[node], zero),
    split_type: nodes.map(zero),
    tree_param: {
      num_deleted: '0',
      num_feature: `${features}`,
      num_nodes: `${nodes.length}`,
      size_leaf_vector: '1',
    },
  });
  const lists = Object.entries(floats).map(([key, values]) => `"${key}":[${values.map(floatText)}]`);
  return `{${lists},${rest.slice(1)}`;
}

function objectiveOf(model: Model, { sumsToScore }: Trees): object {
  const { target } = model;
  if (target?.kind === 'values' && target.quantiles)
    return { name: 'reg:quantileerror', quantile_loss_param: { quantile_alpha: `[${target.quantiles}]` } };
  if (linkOf(model) === 'softmax')
    return { name: 'multi:softprob', softmax_multiclass_param: { num_class: `${outputCountOf(target)}` } };
  // A forest's leaves add up to the score itself, which is what a regression's do.
  const name = sumsToScore || predictsValue(model) ? 'reg:squarederror' : 'binary:logistic';
  return { name, reg_loss_param: { scale_pos_weight: '1' } };
}

function boosterJson(
  model: Model,
  sum: Trees,
  features: string[],
  { summary, scale, sentinels }: Target,
): string {
  const trees = withInterceptInside(sum, sum.sumsToScore ? BASE_SCORE : 0);
  const [link, count] = [linkOf(model), outputCountOf(model.target)];
  const learner = {
    // XGBoost refuses some characters in its own `feature_names`, and plain arrays once it has them.
    attributes: {
      features: JSON.stringify(features),
      ...Object.fromEntries(namedCuts(scale).map(([name, cut]) => [name, `${cut}`])),
      target: targetJson(model),
      summary: summary.join('\n'),
      sentinels,
    },
    feature_names: [],
    feature_types: [],
    gradient_booster: {
      name: 'gbtree',
      model: {
        gbtree_model_param: { num_parallel_tree: '1', num_trees: `${trees.length}` },
        iteration_indptr: range(0, trees.length + 1, count),
        tree_info: trees.map((_, at) => at % count),
        trees: [],
      },
    },
    learner_model_param: {
      base_score: `${link === 'sigmoid' ? BASE_SCORE : 0}`,
      boost_from_average: '0',
      num_class: `${link === 'softmax' ? count : 0}`,
      num_feature: `${features.length}`,
      num_target: `${link === 'sorted' ? count : 1}`,
    },
    objective: objectiveOf(model, sum),
  };
  return JSON.stringify({ learner, version: [2, 0, 0] }).replace(
    '"trees":[]',
    () => `"trees":[${trees.map((tree, id) => treeJson(tree, id, features.length))}]`,
  );
}

function snippet(model: Model, target: Target, files: string[]): string {
  const boosters = files.map((file) => `xgboost.Booster(model_file=${quoted(file)})`);
  const sentinels = featureSentinels(model).flatMap((values, feature) =>
    values.map((value) => `x[x[:, ${feature}] == np.float32(${floatText(value)}), ${feature}] = np.nan`),
  );
  const returning = (code: string): string =>
    `return ${linkOf(model) === 'sorted' ? `np.sort(${code})` : code}`;
  const [loading, scoring] =
    files.length === 1
      ? [[`booster = ${boosters[0]}`], [returning('booster.inplace_predict(x)')]]
      : [
          ['folds = [', ...boosters.map((booster) => `    ${booster},`), ']'],
          [
            'scores = np.array([booster.inplace_predict(x) for booster in folds])',
            returning('scores[np.asarray(event) % len(folds), np.arange(len(x))]'),
          ],
        ];
  return pythonSnippet(
    model,
    target,
    ['import numpy as np', 'import xgboost', '', ...loading],
    [
      'x = np.array(x, np.float32)',
      ...(fillsInfinities(model) ? ['x[np.isinf(x)] = np.nan'] : []),
      ...sentinels,
      ...scoring,
    ],
  );
}

export const xgboost: Format = {
  name: 'xgboost',
  title: 'XGBoost JSON',
  extension: 'json',
  consumers: "XGBoost, and ROOT's RBDT",
  obstacle: treesObstacle,
  write(model, target) {
    const sums = plainTrees(model);
    const texts = sums.map((sum) => boosterJson(model, sum, model.recipe.features, target));
    const { files, content, companions, notes } = foldFiles(texts, target.file, 'json', (folds) =>
      JSON.stringify({ eventId: eventIdName(model), folds, summary: target.summary }, null, 2),
    );
    const rbdt = forRbdt(model, sums, target, (sum, names) => boosterJson(model, sum, names, target));
    return {
      content,
      companions: [...companions, ...rbdt.companions],
      snippets: [
        { title: 'XGBoost', ending: '.snippet.py', code: snippet(model, target, files) },
        ...rbdt.snippets,
      ],
      notes: [...notes, ...rbdt.notes],
      reread: {
        by: "Separatrix's own XGBoost reader",
        answers: (vectors) =>
          answersOf(model, outputs(joinFolds(texts.map((text) => readXgboost(text).classifier)), vectors)),
      },
    };
  },
};

// One tree (Breiman, Friedman, Olshen and Stone, 1984), or with several classes one for each.
import { range, sum } from 'd3-array';
import type { OwnTree, Tree, Trees } from '../../contract/model/trees.ts';
import type { SettingDeclarations, Settings } from '../../contract/settings.ts';
import { binnedColumns } from '../../frames/binned.ts';
import { MAX_BINS } from '../../kernels/binning.ts';
import { stratumOf, stratumSums } from '../../kernels/strata.ts';
import { type GrownTree, startBoosting, type TreeFit, treeKernels } from '../../kernels/trees.ts';
import { logSigmoid } from '../../models/link.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { againstRest } from '../against-rest.ts';
import type { Learner, TrainingSet } from '../learner.ts';
import { chosenObjective, lossSettings } from '../objectives/index.ts';
import { fitLocally } from '../objectives/local.ts';
import { truthsOf, unitOf } from '../objectives/objective.ts';
import { squaredError } from '../objectives/squared-error.ts';
import { ifNegativeWeights, modelTree, treesModel, withTreeFit } from './growing.ts';
import { leavesOf, quantileTrees } from './leaves.ts';
import { bestFirst, costComplexity, subtree } from './pruning.ts';
import { treeSetting } from './settings.ts';

const settings = {
  criterion: {
    type: 'choice',
    label: 'Impurity',
    help: 'What each split lowers: the Gini index, or the entropy in bits. For a regression it is the share of the variance that is left.',
    default: 'gini',
    choices: ['gini', 'entropy'] as const,
  },
  depth: treeSetting('depth', 7, { low: 2, high: 14, scale: 'linear' }),
  leaf: treeSetting('leaf', 10, { low: 1, high: 200, scale: 'log' }),
  nodes: {
    type: 'integer',
    label: 'Most nodes',
    help: 'The best splits are made first, until the tree has this many nodes, leaves included.',
    default: 10_000,
    min: 3,
    max: 50_000,
  },
  gain: {
    type: 'number',
    label: 'Least gain',
    help: "A split must lower the whole tree's mean impurity by more than this.",
    default: 0,
    min: 0,
    max: 1,
  },
  prune: {
    type: 'number',
    label: 'Pruning strength',
    help: 'Cost-complexity pruning removes branches that lower the mean impurity by less than this for each leaf.',
    default: 0,
    min: 0,
    max: 1,
    search: { low: 1e-5, high: 1e-2, scale: 'log' },
  },
  bins: treeSetting('bins', MAX_BINS),
  ...lossSettings,
} satisfies SettingDeclarations;

/** The grower counts its gain in these units: twice the Gini index 2p(1-p), nats, and the variance. */
const GAIN_PER_IMPURITY = { gini: 2, entropy: Math.LN2, newton: 1 };

type TreeSettings = Settings<typeof settings>;

/** Gives each leaf's log-odds from signed weights. Half an event of each class keeps a pure leaf finite. */
function leafMargins(tree: Tree, { frame, rows, weights }: TrainingSet): number[] {
  // With its leaf in place of an event's sample, a stratum is one class of one leaf.
  const leaves = leavesOf(tree, frame);
  const strata = stratumSums(
    { ...frame, weights, samples: new Uint16Array(leaves), rows },
    tree.feature.length,
  );
  return tree.feature.map((_, node) => {
    const classes = [0, 1].map((label) => strata[stratumOf(frame, node, label)]);
    const event = sum(classes, (sums) => sums.weightSquared) / sum(classes, (sums) => sums.absolute);
    const [background, signal] = classes.map(({ weight }) => Math.max(0, weight) + event / 2);
    return event > 0 ? Math.log(signal / background) : 0;
  });
}

/** Its leaves have no values yet. */
function prunedTree(
  training: TrainingSet,
  { depth, leaf, nodes, gain, prune, bins }: TreeSettings,
  criterion: keyof typeof GAIN_PER_IMPURITY,
  grow: (fit: TreeFit) => GrownTree,
): OwnTree {
  const columns = binnedColumns(training.frame, bins);
  // The weights' sizes add up to the number of events.
  const gainPerMeanImpurity = GAIN_PER_IMPURITY[criterion] * training.rows.length;
  const limits = {
    criterion,
    depth,
    featuresPerSplit: columns.length,
    minSamplesLeaf: leaf,
    minGain: gain * gainPerMeanImpurity,
  };
  const grown = withTreeFit(training, columns, limits, grow);
  const full = modelTree(grown, new Float32Array(grown.feature.length), columns);
  return subtree(full, costComplexity(full, bestFirst(full, nodes), prune * gainPerMeanImpurity));
}

function treeOfMargins(training: TrainingSet, chosen: TreeSettings, seed: number): Tree {
  const tree = prunedTree(training, chosen, chosen.criterion, (fit) => {
    // AdaBoost's weights, before any boosting, are the events' own.
    startBoosting(fit, 'exponential');
    return treeKernels.growTree(fit, seed);
  });
  return { ...tree, value: leafMargins(tree, training) };
}

function treesOfClasses(training: TrainingSet, count: number, chosen: TreeSettings, seed: number): Trees {
  if (count === 2) return treesModel(training, [0], [[treeOfMargins(training, chosen, seed)]]);
  const trees = range(count).map((label) => treeOfMargins(againstRest(training, label), chosen, seed));
  const byOutput = trees.map((tree) => [{ ...tree, value: tree.value.map(logSigmoid) }]);
  return treesModel(training, Array<number>(count).fill(0), byOutput);
}

function treeOfValues(
  training: TrainingSet,
  chosen: TreeSettings,
  seed: number,
  quantiles?: number[],
): Trees {
  const { frame, rows, weights } = training;
  const [truths, unit] = [truthsOf(frame), unitOf(frame, rows)];
  const [centre] = squaredError.start({ ...frame, weights }, rows);
  const tree = prunedTree(training, chosen, 'newton', (fit) => {
    const standard = Float32Array.from(rows, (row) => (truths[row] - centre) / unit);
    startBoosting(fit, 'squared', { intercepts: [0], truths: standard });
    return treeKernels.growTree(fit, seed);
  });
  if (quantiles)
    return treesModel(
      training,
      Array<number>(quantiles.length).fill(0),
      quantileTrees([tree], training, quantiles),
    );
  const leaves = leavesOf(tree, frame);
  const [sums, sizes] = [0, 1].map(() => new Float64Array(tree.value.length));
  for (const row of rows) {
    sums[leaves[row]] += Math.abs(weights[row]) * (truths[row] - centre);
    sizes[leaves[row]] += Math.abs(weights[row]);
  }
  const value = tree.value.map((_, node) => sums[node] / sizes[node] || 0);
  return treesModel(training, [centre], [[{ ...tree, value }]]);
}

export const singleTree: Learner<typeof settings> = {
  name: 'tree',
  title: 'Decision tree',
  summary: 'One tree of cuts, which can be drawn and read. Less accurate than an ensemble.',
  settings,
  targets: ['binary', 'multiclass', 'regression'],
  seconds: ({ rows, features }) => rows * (features + 20) * 1e-8,
  fit(training, chosen, context) {
    const { target } = training.frame;
    const objective = chosenObjective(training.frame, chosen);
    const seed = deriveSeed(context.seed, 'tree');
    if (target.kind === 'values') {
      return {
        classifier: fitLocally(objective, training, context, (own) =>
          treeOfValues(own, chosen, seed, objective.quantiles),
        ),
        notes: ifNegativeWeights(training, "The tree's leaves used the absolute values of negative weights."),
      };
    }
    return {
      classifier: { predictor: treesOfClasses(training, target.count, chosen, seed) },
      notes: ifNegativeWeights(
        training,
        "The tree chose its cuts with the absolute values of negative weights. Its leaves' scores keep the sign.",
      ),
    };
  },
};

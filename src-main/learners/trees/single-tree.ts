// One classification tree (Breiman, Friedman, Olshen and Stone, 1984).
import { sum } from 'd3-array';
import type { Tree } from '../../contract/model/trees.ts';
import type { SettingDeclarations } from '../../contract/settings.ts';
import { binnedColumns } from '../../frames/binned.ts';
import { MAX_BINS } from '../../kernels/binning.ts';
import { stratumOf, stratumSums } from '../../kernels/strata.ts';
import { treeKernels } from '../../kernels/trees.ts';
import { margins } from '../../models/score.ts';
import { deriveSeed } from '../../numerics/random.ts';
import type { Learner, TrainingSet } from '../learner.ts';
import { ifNegativeWeights, modelTree, withTreeFit } from './growing.ts';
import { bestFirst, costComplexity, subtree } from './pruning.ts';
import { treeSetting } from './settings.ts';

const settings = {
  criterion: {
    type: 'choice',
    label: 'Impurity',
    help: 'What each split lowers: the Gini index, or the entropy in bits.',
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
} satisfies SettingDeclarations;

/** The grower counts its gain in these units: twice the Gini index 2p(1-p), and nats. */
const GAIN_PER_IMPURITY = { gini: 2, entropy: Math.LN2 };

/** Gives each leaf's log-odds from signed weights. Half an event of each class keeps a pure leaf finite. */
function leafMargins(tree: Tree, { frame, rows, weights }: TrainingSet): number[] {
  const numbered = { ...tree, value: tree.feature.map((_, node) => node) };
  // With its leaf in place of an event's sample, a stratum is one class of one leaf.
  const leaves = margins({ predictor: { kind: 'trees', intercept: 0, trees: [numbered] } }, frame);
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

export const singleTree: Learner<typeof settings> = {
  name: 'tree',
  title: 'Decision tree',
  summary: 'One tree of cuts, which can be drawn and read. Less accurate than an ensemble.',
  settings,
  seconds: ({ rows, features }) => rows * (features + 20) * 1e-8,
  fit(training, { criterion, depth, leaf, nodes, gain, prune, bins }, { seed }) {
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
    const grown = withTreeFit(training, columns, limits, (fit) => {
      // AdaBoost's weights, before any boosting, are the events' own.
      treeKernels.startBoosting(fit, true, 0);
      return treeKernels.growTree(fit, deriveSeed(seed, 'tree'));
    });
    const full = modelTree(grown, new Float32Array(grown.feature.length), columns);
    const tree = subtree(full, costComplexity(full, bestFirst(full, nodes), prune * gainPerMeanImpurity));
    return {
      classifier: {
        predictor: { kind: 'trees', intercept: 0, trees: [{ ...tree, value: leafMargins(tree, training) }] },
      },
      notes: ifNegativeWeights(
        training,
        "The tree chose its cuts with the absolute values of negative weights. Its leaves' scores keep the sign.",
      ),
    };
  },
};

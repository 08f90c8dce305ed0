// The random forest (Breiman, 2001).
import { max, mean, range } from 'd3-array';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import type { SettingDeclarations, Settings } from '../../contract/settings.ts';
import { type BinnedColumn, binnedColumns } from '../../frames/binned.ts';
import { targetKind } from '../../frames/frame.ts';
import { shuffled } from '../../frames/sampling.ts';
import { MAX_BINS } from '../../kernels/binning.ts';
import { gather } from '../../kernels/gather.ts';
import { threadCount } from '../../kernels/threads.ts';
import { type GrownTree, treeKernels } from '../../kernels/trees.ts';
import { auc } from '../../metrics/auc.ts';
import { classSums, hasBothClasses } from '../../frames/classes.ts';
import { accuracy, scoredEvents } from '../../metrics/scored.ts';
import { deriveSeed, mixHash } from '../../numerics/random.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import type { FitContext, Fitted, Learner, TrainingSet } from '../learner.ts';
import { chosenObjective, lossSettings } from '../objectives/index.ts';
import { fitLocally } from '../objectives/local.ts';
import { squaredError } from '../objectives/squared-error.ts';
import {
  featuresPerSplit,
  ifNegativeWeights,
  modelTree,
  requireSavable,
  treesModel,
  withTreeFit,
} from './growing.ts';
import { quantileTrees } from './leaves.ts';
import { treeSetting } from './settings.ts';

const settings = {
  trees: treeSetting('trees', 200),
  colsample: {
    ...treeSetting('colsample', 0, { low: 0.05, high: 0.8, scale: 'linear' }),
    help: 'The share of the features that is tried at each split. 0 tries the square root of their number, or for a regression half of them.',
    min: 0,
  },
  depth: treeSetting('depth', 100),
  leaf: treeSetting('leaf', 1, { low: 1, high: 50, scale: 'log' }),
  // This allows at most 5,000 leaves, which keeps the model's size from growing with the events.
  share: treeSetting('share', 0.0002),
  bins: treeSetting('bins', MAX_BINS),
  ...lossSettings,
} satisfies SettingDeclarations;

/** Purities stay this far from 0 and 1, so that a unanimous forest has a finite margin. */
const PURITY_MARGIN = 1e-4;

/** Thinning a class costs accuracy, and up to this ratio of events the scores stay near centred without it. */
const TOLERATED_IMBALANCE = 1.5;

/** A leaf of fewer events says little about its tails. */
const MIN_FOR_QUANTILES = 20;

/** A tree fits the mean of `targets`, which run from -1 to 1 and stand for `centre` plus `scale` times themselves. */
interface Response {
  targets: Float32Array;
  centre: number;
  scale: number;
}

function classResponse({ frame, rows }: TrainingSet, label: number): Response {
  const targets = new Float32Array(gather(frame.labels, rows)).map((own) => (own === label ? 1 : -1));
  return { targets, centre: 0.5, scale: 0.5 - PURITY_MARGIN };
}

/** A forest averages each output's response: the indicator of its class, or the value. */
function responsesOf(training: TrainingSet): Response[] {
  const { frame, rows, weights } = training;
  if (targetKind(frame) === 'binary') return [classResponse(training, 1)];
  if (frame.target.kind === 'classes')
    return range(frame.target.count).map((label) => classResponse(training, label));
  const values = gather(frame.target.values, rows);
  const [centre] = squaredError.start({ ...frame, weights }, rows);
  const scale = max(values, (value) => Math.abs(value - centre)) || 1;
  return [{ targets: values.map((value) => (value - centre) / scale), centre, scale }];
}

/** Each leaf holds its share of the forest's mean. */
function leafValues(tree: GrownTree, { centre, scale }: Response, treeCount: number): Float64Array {
  return tree.sumHessians.map(
    (weight, node) => (centre + scale * (weight > 0 ? tree.sumGradients[node] / weight : 0)) / treeCount,
  );
}

/**
 * A pure leaf ignores weights, so scores would lean to the commoner class. Thinning it until its events weigh about
 * as much as the other's centres them (Chen, Liaw and Breiman, 2004).
 */
function evenShares({ frame, rows, weights }: TrainingSet): Float64Array {
  if (targetKind(frame) !== 'binary') return Float64Array.of(1, 1);
  const means = classSums({ labels: frame.labels, weights }, rows).map((sums) => sums.weight / sums.rows);
  return Float64Array.from(means, (own) => Math.min(1, (TOLERATED_IMBALANCE * own) / Math.max(...means)));
}

function treeSeeds(seed: number, count: number): Uint32Array {
  const forestSeed = deriveSeed(seed, 'forest');
  return new Uint32Array(count).map((_, index) => mixHash(forestSeed, index));
}

function outOfBagScore(
  { frame, rows }: TrainingSet,
  purity: Float64Array,
  trees: Uint32Array,
): Fitted['outOfBag'] {
  const scored = filterRows(allRows(rows.length), (event) => trees[event] > 0);
  // These rise with the margins and share their sign, which is all that the two measures need.
  const leanings = gather(
    purity.map((sum, event) => sum / trees[event] - 0.5),
    scored,
  );
  const events = scoredEvents(frame, leanings, gather(rows, scored));
  return hasBothClasses(events) ? { auc: auc(events), accuracy: accuracy(events) } : undefined;
}

function grownForest(
  training: TrainingSet,
  { trees: count, colsample, depth, leaf, share, bins }: Settings<typeof settings>,
  { seed, report }: FitContext,
  quantiles?: number[],
): { model: Trees; outOfBag?: Fitted['outOfBag'] } {
  const { frame, rows } = training;
  const columns = binnedColumns(frame, bins);
  const kind = targetKind(frame);
  const limits = {
    criterion: kind === 'regression' ? 'newton' : 'gini',
    depth,
    featuresPerSplit: featuresPerSplit(columns, colsample || (kind === 'regression' ? 0.5 : 'square root')),
    minSamplesLeaf: quantiles ? Math.max(leaf, MIN_FOR_QUANTILES) : leaf,
    minHessianFraction: share,
  } as const;
  const resampling = { keys: gather(frame.keys, rows), keptShares: evenShares(training) };
  const seeds = treeSeeds(seed, count);
  const [purity, outOfBagTrees] = [new Float64Array(rows.length), new Uint32Array(rows.length)];
  const responses = responsesOf(training);
  const copies = quantiles?.length ?? responses.length;
  const means = withTreeFit(training, columns, limits, (fit) =>
    responses.map((response, output) => {
      const trees: Tree[] = [];
      while (trees.length < count) {
        const batch = seeds.subarray(trees.length, trees.length + 8 * threadCount());
        const own = { ...resampling, targets: response.targets };
        for (const grown of treeKernels.growForest(fit, own, batch, purity, outOfBagTrees)) {
          trees.push(modelTree(grown, leafValues(grown, response, count), columns));
        }
        requireSavable(copies * count * (mean(trees, ({ feature }) => feature.length) ?? 0));
        report({ fraction: (output + trees.length / count) / responses.length });
      }
      return trees;
    }),
  );
  const byOutput = quantiles ? quantileTrees(means[0], training, quantiles) : means;
  const model = treesModel(training, Array<number>(copies).fill(0), byOutput);
  return {
    model: kind === 'regression' ? model : { ...model, sumsToScore: true },
    outOfBag: kind === 'binary' ? outOfBagScore(training, purity, outOfBagTrees) : undefined,
  };
}

export const forest: Learner<typeof settings> = {
  name: 'forest',
  title: 'Random forest',
  summary: 'Averages deep trees grown on resamples. Needs next to no tuning, and is hard to get wrong.',
  settings,
  targets: ['binary', 'multiclass', 'regression'],
  seconds: ({ rows, features }, { trees }) => trees * rows * (Math.sqrt(features) + 5) * 1e-8,
  fit(training, chosen, context) {
    const objective = chosenObjective(training.frame, chosen);
    const notes = ifNegativeWeights(
      training,
      'Leaves of a few events cannot cancel negative weights, so the forest used their absolute values.',
    );
    if (objective.target === 'regression') {
      const fit = (own: TrainingSet, report: FitContext['report']): Trees =>
        grownForest(own, chosen, { ...context, report }, objective.quantiles).model;
      return { classifier: fitLocally(objective, training, context, fit), notes };
    }
    const { model, outOfBag } = grownForest(training, chosen, context);
    return { classifier: { predictor: model }, outOfBag, notes };
  },
};

/** The least share of the weight in a leaf. Smaller leaves cost time, and add only noise to a loss. */
const IMPORTANCE_LEAF = 0.002;

/**
 * Gives, for each column, the out-of-bag accuracy that each tree of a forest loses when that column is shuffled. The
 * columns need not be the frame's own, so that a shadow can be made by shuffling bins.
 */
export function forestImportances(
  given: TrainingSet,
  columns: readonly BinnedColumn[],
  { trees, seed, depth = settings.depth.default }: { trees: number; seed: number; depth?: number },
): Float64Array[] {
  const training = { ...given, rows: shuffled(given.frame, given.rows, seed) };
  const limits = {
    criterion: 'gini',
    depth,
    // This is half the usual number, so that a weak feature, or one of many alike, meets a better one less often.
    featuresPerSplit: Math.ceil(featuresPerSplit(columns, 'square root') / 2),
    minHessianFraction: IMPORTANCE_LEAF,
  } as const;
  const { targets } = classResponse(training, 1);
  const resampling = {
    targets,
    keys: gather(training.frame.keys, training.rows),
    keptShares: Float64Array.of(1, 1),
  };
  const losses = withTreeFit(training, columns, limits, (fit) =>
    treeKernels.permutationLosses(fit, resampling, treeSeeds(seed, trees)),
  );
  return columns.map((_, column) =>
    new Float64Array(trees).map((_, tree) => losses[tree * columns.length + column]),
  );
}

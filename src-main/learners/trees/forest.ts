// The random forest (Breiman, 2001).
import { mean } from 'd3-array';
import type { Tree } from '../../contract/model/trees.ts';
import type { SettingDeclarations } from '../../contract/settings.ts';
import { type BinnedColumn, binnedColumns } from '../../frames/binned.ts';
import { MAX_BINS } from '../../kernels/binning.ts';
import { gather } from '../../kernels/gather.ts';
import { threadCount } from '../../kernels/threads.ts';
import type { GrownTree, OutOfBagSums } from '../../kernels/tree-growing.ts';
import { auc } from '../../metrics/auc.ts';
import { classSums, hasBothClasses } from '../../frames/classes.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { deriveSeed, mixHash } from '../../numerics/random.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import type { Fitted, Learner, TrainingSet } from '../learner.ts';
import { featuresPerSplit, ifNegativeWeights, modelTree, requireSavable, withGrower } from './growing.ts';
import { linear, logarithmic, treeSetting } from './settings.ts';

const settings = {
  trees: treeSetting('trees', 200),
  colsample: {
    ...treeSetting('colsample', 0, linear(0.05, 0.8)),
    help: 'The share of the features that is tried at each split. 0 tries the square root of their number.',
    min: 0,
  },
  depth: treeSetting('depth', 100),
  leaf: treeSetting('leaf', 1, logarithmic(1, 50)),
  // At most 5,000 leaves, which keeps the model's size from growing with the events.
  share: treeSetting('share', 0.0002),
  bins: treeSetting('bins', MAX_BINS),
} satisfies SettingDeclarations;

/** Purities stay this far from 0 and 1, so that a unanimous forest has a finite margin. */
const PURITY_MARGIN = 1e-4;

/** Thinning a class costs accuracy, and up to this ratio of events the scores stay near centred without it. */
const TOLERATED_IMBALANCE = 1.5;

/** Each leaf holds its share of the mean purity. */
function leafValues({ gradient, curvature }: GrownTree, treeCount: number): Float64Array {
  return gradient.map((sum, node) => {
    const balance = curvature[node] > 0 ? sum / curvature[node] : 0;
    return (0.5 + (0.5 - PURITY_MARGIN) * balance) / treeCount;
  });
}

/**
 * A pure leaf ignores weights, so scores would lean to the commoner class. Thinning it until its events weigh about
 * as much as the other's centres them (Chen, Liaw and Breiman, 2004).
 */
function evenShares({ frame, rows, weights }: TrainingSet): Float64Array {
  const means = classSums({ labels: frame.labels, weights }, rows).map((sums) => sums.weight / sums.rows);
  return Float64Array.from(means, (own) => Math.min(1, (TOLERATED_IMBALANCE * own) / Math.max(...means)));
}

function treeSeeds(seed: number, count: number): Uint32Array {
  const forestSeed = deriveSeed(seed, 'forest');
  return new Uint32Array(count).map((_, index) => mixHash(forestSeed, index));
}

function outOfBagScore({ frame, rows }: TrainingSet, { purity, trees }: OutOfBagSums): Fitted['outOfBag'] {
  const scored = filterRows(allRows(rows.length), (event) => trees[event] > 0);
  // These rise with the margins and share their sign, which is all that the two measures need.
  const leanings = gather(
    purity.map((sum, event) => sum / trees[event] - 0.5),
    scored,
  );
  const events = scoredEvents(frame, leanings, gather(rows, scored));
  if (!hasBothClasses(events)) return undefined;
  const right = leanings.reduce(
    (count, leaning, event) => count + Number(+(leaning >= 0) === events.labels[event]),
    0,
  );
  return { auc: auc(events), accuracy: right / scored.length };
}

export const forest: Learner<typeof settings> = {
  name: 'forest',
  title: 'Random forest',
  summary: 'Averages deep trees grown on resamples. Needs next to no tuning, and is hard to get wrong.',
  settings,
  seconds: ({ rows, features }, { trees }) => trees * rows * (Math.sqrt(features) + 5) * 1e-8,
  fit(training, { trees: count, colsample, depth, leaf, share, bins }, { seed, report }) {
    const { frame, rows } = training;
    const columns = binnedColumns(frame, bins);
    const limits = {
      criterion: 'gini',
      depth,
      featuresPerSplit: featuresPerSplit(columns, colsample || 'square root'),
      leastEvents: leaf,
      leastShare: share,
    } as const;
    const resampling = { keys: gather(frame.keys, rows), keptShares: evenShares(training) };
    const seeds = treeSeeds(seed, count);
    const outOfBag = { purity: new Float64Array(rows.length), trees: new Uint32Array(rows.length) };
    const trees: Tree[] = [];
    withGrower(training, columns, limits, (grower) => {
      while (trees.length < count) {
        const batch = seeds.subarray(trees.length, trees.length + 8 * threadCount());
        for (const grown of grower.growForest(resampling, batch, outOfBag)) {
          trees.push(modelTree(grown, leafValues(grown, count), columns));
        }
        requireSavable(count * (mean(trees, ({ feature }) => feature.length) ?? 0));
        report({ fraction: trees.length / count });
      }
    });
    return {
      classifier: { predictor: { kind: 'trees', intercept: 0, trees, sumsToScore: true } },
      outOfBag: outOfBagScore(training, outOfBag),
      notes: ifNegativeWeights(
        training,
        'Leaves of a few events cannot cancel negative weights, so the forest used their absolute values.',
      ),
    };
  },
};

/**
 * For each column, the out-of-bag accuracy that each tree of a fully grown forest loses when that column is
 * shuffled. The columns need not be the frame's own, so that a shadow can be made by shuffling bins.
 */
export function forestImportances(
  training: TrainingSet,
  columns: readonly BinnedColumn[],
  { trees, seed, depth = settings.depth.default }: { trees: number; seed: number; depth?: number },
): Float64Array[] {
  const limits = {
    criterion: 'gini',
    depth,
    featuresPerSplit: featuresPerSplit(columns, 'square root'),
  } as const;
  const resampling = { keys: gather(training.frame.keys, training.rows), keptShares: Float64Array.of(1, 1) };
  const losses = withGrower(training, columns, limits, (grower) =>
    grower.permutationLosses(resampling, treeSeeds(seed, trees)),
  );
  return columns.map((_, column) =>
    new Float64Array(trees).map((_, tree) => losses[tree * columns.length + column]),
  );
}

// Forward stagewise boosting (Friedman, Hastie and Tibshirani, 2000), which the BDT and AdaBoost share.
import type { Tree } from '../../contract/model/trees.ts';
import { binnedColumns } from '../../frames/binned.ts';
import type { GrownTree, Loss } from '../../kernels/tree-growing.ts';
import { classCounts, classWeights, hasBothClasses } from '../../frames/classes.ts';
import { assignFolds, type Fold, foldAt } from '../../frames/folds.ts';
import { deriveSeed, mixHash } from '../../numerics/random.ts';
import type { FitContext, Fitted, TrainingSet } from '../learner.ts';
import { featuresPerSplit, type GrowthLimits, modelTree, requireSavable, withGrower } from './growing.ts';

export interface Booster {
  loss: Loss;
  limits: Omit<GrowthLimits, 'featuresPerSplit'>;
  /** What each node would add to the margin, learning rate included. */
  step(tree: GrownTree): Float32Array;
}

interface Schedule {
  trees: number;
  patience: number;
  bins: number;
  colsample: number;
}

interface Round {
  round: number;
  trainLoss: number;
  heldOutLoss: number;
  tree(): Tree;
}

/** Below this the events are fitted perfectly, and float32 has nothing left to tell. */
const VANISHING_LOSS = 1e-20;
const STOPPING_FOLDS = 5;
/** Fewer held-out events of a class say next to nothing about when to stop. */
const MIN_HELD_OUT = 5;
const TREES_WITHOUT_STOPPING = 100;

/** Where the margins start. It is 0 when the classes are balanced. */
function priorMargin({ frame, rows, weights }: TrainingSet): number {
  const [background, signal] = classWeights({ labels: frame.labels, weights }, rows);
  return Math.fround(signal / background) === 1 ? 0 : Math.fround(Math.log(signal / background));
}

/** Adds trees for as long as `goOn` says, and returns the margin that they add to. */
function boost(
  booster: Booster,
  training: TrainingSet,
  { bins, colsample }: Schedule,
  seed: number,
  goOn: (round: Round) => boolean,
  fold?: Fold,
): number {
  const intercept = priorMargin(training);
  const columns = binnedColumns(training.frame, bins);
  const limits = { ...booster.limits, featuresPerSplit: featuresPerSplit(columns, colsample) };
  const treeSeed = deriveSeed(seed, 'trees');
  withGrower(
    training,
    columns,
    limits,
    (grower) => {
      grower.startBoosting(booster.loss, intercept);
      for (let round = 1, nodeCount = 0; ; round++) {
        const grown = grower.grow(mixHash(treeSeed, round));
        requireSavable((nodeCount += grown.feature.length));
        const values = booster.step(grown);
        const { train, heldOut } = grower.addLastTree(values);
        const tree = (): Tree => modelTree(grown, values, columns);
        if (!goOn({ round, trainLoss: train, heldOutLoss: heldOut, tree })) return;
        if (Math.abs(train) < VANISHING_LOSS) return;
      }
    },
    fold,
  );
  return intercept;
}

function stoppingFold({ frame, rows }: TrainingSet, seed: number): Fold | null {
  const fold = foldAt(rows, assignFolds(frame, rows, STOPPING_FOLDS, deriveSeed(seed, 'stopping')), 0);
  const enough = Math.min(...classCounts(frame, fold.heldOut)) >= MIN_HELD_OUT;
  return enough && hasBothClasses(frame, fold.heldOut) && hasBothClasses(frame, fold.train) ? fold : null;
}

function findBestRound(
  booster: Booster,
  training: TrainingSet,
  schedule: Schedule,
  { seed, report }: FitContext,
  fold: Fold,
): number {
  let best = { round: 1, loss: Infinity };
  const goOn = ({ round, trainLoss, heldOutLoss }: Round): boolean => {
    if (heldOutLoss < best.loss) best = { round, loss: heldOutLoss };
    report({
      fraction: round / schedule.trees / 2,
      message: 'Finding the best number of trees',
      point: { round, trainLoss, validationLoss: heldOutLoss },
    });
    return round < Math.min(schedule.trees, best.round + schedule.patience);
  };
  boost(booster, training, schedule, seed, goOn, fold);
  return best.round;
}

/** With patience, a fifth of the events chooses the number of trees, which are then grown again on all of them. */
export function fitBoosted(
  booster: Booster,
  training: TrainingSet,
  schedule: Schedule,
  context: FitContext,
): Fitted {
  const fold = schedule.patience > 0 ? stoppingFold(training, context.seed) : null;
  const bestRound = fold ? findBestRound(booster, training, schedule, context, fold) : undefined;
  const cannotStop = schedule.patience > 0 && !fold;
  const count = bestRound ?? Math.min(schedule.trees, cannotStop ? TREES_WITHOUT_STOPPING : Infinity);

  const trees: Tree[] = [];
  const intercept = boost(booster, training, schedule, context.seed, ({ round, trainLoss, tree }) => {
    trees.push(tree());
    context.report(
      fold
        ? { fraction: (1 + round / count) / 2, message: `Growing ${count} trees on all the training events` }
        : { fraction: round / count, point: { round, trainLoss, validationLoss: null } },
    );
    return round < count;
  });
  return {
    classifier: { predictor: { kind: 'trees', intercept, trees } },
    bestRound,
    notes: cannotStop ? [`There are too few events to stop early, so ${trees.length} trees were grown.`] : [],
  };
}

/** A rough time on two cores. Early stopping is taken to grow about this many trees, twice. */
export function boostingSeconds(
  { rows, features }: { rows: number; features: number },
  { trees, depth, patience }: { trees: number; depth: number; patience: number },
): number {
  const grown = patience > 0 ? 2 * Math.min(trees, 3 * Math.sqrt(rows)) : trees;
  return grown * (rows * (features + 10) * depth * 8e-11 + Math.min(2 ** depth, rows / 20) * features * 1e-7);
}

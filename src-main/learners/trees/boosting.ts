// Forward stagewise boosting (Friedman, Hastie and Tibshirani, 2000), which the BDT and AdaBoost share.
import { sum } from 'd3-array';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { type BinnedColumn, binnedColumns } from '../../frames/binned.ts';
import { gather } from '../../kernels/gather.ts';
import {
  type FusedLoss,
  type GrownTree,
  startBoosting,
  type TreeFit,
  treeKernels,
} from '../../kernels/trees.ts';
import { classCounts } from '../../frames/classes.ts';
import { assignFolds, type Fold, foldAt, isUsable } from '../../frames/folds.ts';
import { deriveSeed, mixHash } from '../../numerics/random.ts';
import { joined } from '../../numerics/rows.ts';
import type { FitContext, Fitted, TrainingSet } from '../learner.ts';
import { derivatives, type Objective, type Truths, truthsOf, unitOf } from '../objectives/objective.ts';
import { quantileShifts, shifted } from '../objectives/robust.ts';
import {
  featuresPerSplit,
  type GrowthLimits,
  modelTree,
  requireSavable,
  treesModel,
  withTreeFit,
} from './growing.ts';

export interface Booster {
  schedule: Record<'trees' | 'patience' | 'bins' | 'colsample', number>;
  objective: Objective;
  limits: Omit<GrowthLimits, 'featuresPerSplit'>;
  /** Gives what each node would add to its output, learning rate included. */
  step(tree: GrownTree): Float32Array;
}

/** A round grows a tree for each output. The losses are means, after its trees are added. */
interface Round {
  trees: [GrownTree, values: Float32Array | Float64Array][];
  trainLoss: number;
  heldOutLoss: number;
}

/** Given the trees of an earlier round, it keeps their cuts and sets only their leaves. */
type GrowRound = (seed: number, earlier?: GrownTree[]) => Round;

/** Below this the events are fitted perfectly, and float32 has nothing left to tell. */
const VANISHING_LOSS = 1e-20;
const STOPPING_FOLDS = 5;
/** Fewer held-out events of a class say next to nothing about when to stop. */
const MIN_HELD_OUT = 5;
/** After early stopping, one in so many rounds is grown anew. */
const NEW_EVERY = 4;
/** About this share of the time goes into finding the number of trees. */
const SEARCH_SHARE = 0.7;
const TREES_WITHOUT_STOPPING = 100;

const outputSeed = (seed: number, output: number): number => (output ? mixHash(seed, output) : seed);

/** The kernel keeps the outputs, and finds the derivatives while they are in its cache. It sees values standardised. */
function fusedRounds(fit: TreeFit, booster: Booster, start: number[], events: Truths, fold: Fold): GrowRound {
  const { fused, target, quantiles, robust } = booster.objective;
  const unit = unitOf(events, fold.train);
  const centre = target === 'regression' ? start[start.length >> 1] : 0;
  const standard = (value: number): number => (value - centre) / unit;
  const truths =
    target === 'binary'
      ? undefined
      : new Float32Array(gather(truthsOf(events), joined(Uint32Array, [fold.train, fold.heldOut]))).map(
          standard,
        );
  startBoosting(fit, fused as FusedLoss, { intercepts: start.map(standard), quantiles, truths });
  return (seed, earlier) => {
    let losses: Float64Array = new Float64Array();
    const trees = start.map((_, k): Round['trees'][number] => {
      const grown = treeKernels.growTree(fit, outputSeed(seed, k), earlier?.[k]);
      const values = booster.step(grown);
      losses = treeKernels.addLastTree(fit, values);
      return [grown, Float64Array.from(values).map((value) => unit * value)];
    });
    const [trainLoss, heldOutLoss] = losses.map((loss) => loss * (robust ? unit : unit * unit));
    return { trees, trainLoss, heldOutLoss };
  };
}

/** All of a round's trees are fitted to the derivatives at its start, as in scikit-learn. */
function plainRounds(fit: TreeFit, booster: Booster, start: number[], events: Truths, fold: Fold): GrowRound {
  const leaves = new Uint32Array(fold.train.length + fold.heldOut.length);
  const outputs = start.map((value) => new Float64Array(leaves.length).fill(value));
  const heldOutOutputs = outputs.map((own) => own.subarray(fold.train.length));
  const [trainWeight, heldOutWeight] = [fold.train, fold.heldOut].map((rows) =>
    sum(rows, (row) => Math.abs(events.weights[row])),
  );
  let now = derivatives(booster.objective, events, fold.train, outputs);
  return (seed, earlier) => {
    const trees = outputs.map((own, k): Round['trees'][number] => {
      const grown = treeKernels.growOnGradients(
        fit,
        now.gradients[k],
        now.hessians[k],
        outputSeed(seed, k),
        leaves,
        earlier?.[k],
      );
      const values = booster.step(grown);
      for (let event = 0; event < own.length; event++) own[event] += values[leaves[event]];
      return [grown, values];
    });
    now = derivatives(booster.objective, events, fold.train, outputs);
    const heldOut = derivatives(booster.objective, events, fold.heldOut, heldOutOutputs);
    return { trees, trainLoss: now.loss / trainWeight, heldOutLoss: heldOut.loss / heldOutWeight };
  };
}

/** Adds rounds for as long as `goOn` says, and returns the outputs that they add to. */
function boost(
  booster: Booster,
  training: TrainingSet,
  seed: number,
  goOn: (round: number, grown: Round, columns: BinnedColumn[]) => boolean,
  fold: Fold = { train: training.rows, heldOut: new Uint32Array() },
  earlierOf?: (round: number) => GrownTree[] | undefined,
): number[] {
  const events = { ...training.frame, weights: training.weights };
  const start = booster.objective.start(events, training.rows);
  const columns = binnedColumns(training.frame, booster.schedule.bins);
  const limits = {
    ...booster.limits,
    featuresPerSplit: featuresPerSplit(columns, booster.schedule.colsample),
  };
  const treeSeed = deriveSeed(seed, 'trees');
  const growRounds = (fit: TreeFit): number[] => {
    const growRound = (booster.objective.fused ? fusedRounds : plainRounds)(
      fit,
      booster,
      start,
      events,
      fold,
    );
    for (let round = 1, nodeCount = 0, least = VANISHING_LOSS; ; round++) {
      const earlier = earlierOf?.(round);
      const grown = growRound(mixHash(treeSeed, round), earlier);
      earlier?.forEach(({ gain }, k) => grown.trees[k][0].gain.set(gain));
      requireSavable((nodeCount += sum(grown.trees, ([, values]) => values.length)));
      // The loss of a regression has the target's unit.
      if (round === 1 && booster.objective.target === 'regression') least *= Math.abs(grown.trainLoss);
      if (!goOn(round, grown, columns) || Math.abs(grown.trainLoss) <= least) return start;
    }
  };
  return withTreeFit(training, columns, limits, growRounds, fold);
}

function stoppingFold({ frame, rows }: TrainingSet, seed: number): Fold | null {
  const fold = foldAt(rows, assignFolds(frame, rows, STOPPING_FOLDS, deriveSeed(seed, 'stopping')), 0);
  const enough = Math.min(...classCounts(frame, fold.heldOut)) >= MIN_HELD_OUT;
  return enough && isUsable(frame, fold) ? fold : null;
}

const keeperOf =
  (byOutput: Tree[][]) =>
  ({ trees }: Round, columns: BinnedColumn[]): void =>
    trees.forEach(([grown, values], k) => (byOutput[k] ??= []).push(modelTree(grown, values, columns)));

function findBestRound(
  booster: Booster,
  training: TrainingSet,
  { seed, report, isLate }: FitContext,
  fold: Fold,
  keep: (grown: Round, columns: BinnedColumn[]) => void,
): { bestRound: number; start: number[] } {
  const { trees, patience } = booster.schedule;
  let best = { round: 1, loss: Infinity };
  const goOn = (round: number, grown: Round, columns: BinnedColumn[]): boolean => {
    const { trainLoss, heldOutLoss } = grown;
    keep(grown, columns);
    if (heldOutLoss < best.loss) best = { round, loss: heldOutLoss };
    report({
      fraction: (SEARCH_SHARE * round) / trees,
      message: 'Finding the best number of trees',
      point: { round, trainLoss, validationLoss: heldOutLoss },
    });
    return round < Math.min(trees, best.round + patience) && !isLate?.();
  };
  const start = boost(booster, training, seed, goOn, fold);
  return { bestRound: best.round, start };
}

/** Where other rows are there to watch, the first fit already has all the training events, and its trees are kept. */
function fitValidated(booster: Booster, training: TrainingSet, context: FitContext, fold: Fold): Fitted {
  const byOutput: Tree[][] = [];
  const { bestRound, start } = findBestRound(booster, training, context, fold, keeperOf(byOutput));
  const best = byOutput.map((trees) => trees.slice(0, bestRound));
  return { classifier: { predictor: treesModel(training, start, best) }, bestRound };
}

/** Quantiles are not grown again on all the events: those would err less than the ones that were shifted, and cover too much. */
function withShifts(
  fitted: Fitted,
  { objective }: Booster,
  training: TrainingSet,
  { heldOut }: Fold,
): Fitted {
  const shifts = quantileShifts(objective, fitted.classifier, training, heldOut);
  return { ...fitted, classifier: { predictor: shifted(fitted.classifier.predictor as Trees, shifts) } };
}

/**
 * With patience, a fifth of the events chooses the number of trees. All the events then set the leaves of those trees
 * again, and grow a new one after every three. That is as accurate as starting afresh.
 */
export function fitBoosted(booster: Booster, training: TrainingSet, context: FitContext): Fitted {
  const { schedule, objective } = booster;
  const stoppedOn = (fold: Fold): Fitted => {
    const fitted = fitValidated(booster, training, context, fold);
    return objective.quantiles ? withShifts(fitted, booster, training, fold) : fitted;
  };
  if (training.validation) return stoppedOn({ train: training.rows, heldOut: training.validation });
  const fold = schedule.patience > 0 ? stoppingFold(training, context.seed) : null;
  if (fold && objective.quantiles) return stoppedOn(fold);
  const searched: GrownTree[][] = [];
  const remember = ({ trees }: Round): number => searched.push(trees.map(([grown]) => grown));
  const bestRound = fold ? findBestRound(booster, training, context, fold, remember).bestRound : undefined;
  const cannotStop = schedule.patience > 0 && !fold;
  const enough = Math.floor(((bestRound ?? Infinity) * NEW_EVERY) / (NEW_EVERY - 1));
  const count = Math.min(schedule.trees, cannotStop ? TREES_WITHOUT_STOPPING : enough);

  const byOutput: Tree[][] = [];
  const goOn = (round: number, grown: Round, columns: BinnedColumn[]): boolean => {
    const { trainLoss } = grown;
    keeperOf(byOutput)(grown, columns);
    context.report(
      fold
        ? {
            fraction: SEARCH_SHARE + ((1 - SEARCH_SHARE) * round) / count,
            message: `Fitting ${count} trees to all the training events`,
          }
        : { fraction: round / count, point: { round, trainLoss, validationLoss: null } },
    );
    return round < count;
  };
  const earlierOf = (round: number): GrownTree[] | undefined =>
    round % NEW_EVERY ? searched.shift() : undefined;
  const start = boost(booster, training, context.seed, goOn, undefined, earlierOf);
  return {
    classifier: { predictor: treesModel(training, start, byOutput) },
    bestRound,
    notes: cannotStop
      ? [`There are too few events to stop early, so ${byOutput[0].length} trees were grown.`]
      : [],
  };
}

/** Gives a rough time on two cores. Early stopping is taken to grow about this many trees, and then to fit them again. */
export function boostingSeconds(
  { rows, features }: { rows: number; features: number },
  { trees, depth, patience }: { trees: number; depth: number; patience: number },
): number {
  const grown = patience > 0 ? Math.min(trees, 3 * Math.sqrt(rows)) / SEARCH_SHARE : trees;
  return grown * (rows * (features + 10) * depth * 8e-11 + Math.min(2 ** depth, rows / 20) * features * 1e-7);
}

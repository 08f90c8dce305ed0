// Boosts trees that, added to a model's margins, make them flat. Each event is pulled towards the margin that its rank in
// its cell has in the whole class, and is held near its old margin by the curvature of the log-loss there. Both terms are
// squares with their own Hessians, so that no strength can make the steps diverge.
import { range, sum } from 'd3-array';
import { CLASS_OF_LABEL, type Flat, flatClasses } from '../../contract/flat.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { binnedColumns } from '../../frames/binned.ts';
import { columnValues, type TrainingSet } from '../../frames/frame.ts';
import { gather } from '../../kernels/gather.ts';
import { type GrownTree, treeKernels } from '../../kernels/trees.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { scoreOf } from '../../statistics/scores.ts';
import type { FitContext } from '../learner.ts';
import { featuresPerSplit, modelTree, treesModel, withTreeFit } from '../trees/growing.ts';
import { gridOf } from './grid.ts';
import { BINS, fillTransport } from './transport.ts';

const ROUNDS = 40;
const LIMITS = { criterion: 'newton', depth: 6, l2: 1, subsample: 0.5 } as const;
/** A leaf holds at least the curvature of so many average events, or of this share of them if that is less. */
const LEAF = { events: 50, share: 0.02 };
/** It holds even the events that the model is sure of. */
const MIN_CURVATURE = 0.01;
/** The features are taken to explain at least this share of the departures. */
const MIN_EXPLAINED = 0.05;
/** A step that is less than twice Newton's still converges. */
const MIN_DAMPING = 0.55;

/**
 * By label, the pull at strength 1 on an event of this rank. A bump in the background fakes a signal, so it is pulled
 * harder. The signal's lowest scores lie among the background, where flatness costs most of the AUC, so they are eased.
 */
const PULLS = [(): number => 20, (rank: number): number => 4 * Math.min(2 * rank, 1) ** 2];

const stepOf = (tree: GrownTree, node: number): number =>
  tree.sumGradients[node] / (tree.sumHessians[node] + LIMITS.l2);

/** `start` has a margin for each of the training rows, from a model that has not seen it. */
export function flatCorrection(
  training: TrainingSet,
  start: Float64Array,
  flat: Flat,
  { seed, report }: FitContext,
): Trees {
  const { frame, rows } = training;
  const count = rows.length;
  const weights = gather(training.weights, rows);
  const grid = gridOf(
    { labels: gather(frame.labels, rows), weights },
    flat.variables.map((name) => ({ name, values: gather(columnValues(frame, name), rows) })),
    flatClasses(flat).map((name) => CLASS_OF_LABEL.indexOf(name)),
  );
  const { low, high } = centralRange(start, 0.001);
  const [origin, binWidth] = [low - (high - low) / 10, (1.2 * (high - low)) / BINS];
  const holds = start.map((margin) => scoreOf(margin) * scoreOf(-margin) + MIN_CURVATURE);

  const moves = new Float64Array(count);
  const [slots, leaves] = [new Uint32Array(count), new Uint32Array(count)];
  const [gradients, hessians] = [new Float32Array(count), new Float32Array(count)];
  const [histograms, excess, rank, pulls] = range(4).map(() => new Float64Array(grid.count * BINS));

  /** Gives each event a slot, which is its cell and its bin, and each slot its excess and its pull. */
  function survey(cells: Uint16Array): void {
    histograms.fill(0);
    for (let event = 0; event < count; event++) {
      const bin = Math.min(Math.max((start[event] + moves[event] - origin) / binWidth, 0), BINS - 1) | 0;
      histograms[(slots[event] = cells[event] * BINS + bin)] += weights[event];
    }
    for (const own of grid.classes) {
      fillTransport(histograms, own, { excess, rank });
      for (let slot = own.first * BINS; slot < own.end * BINS; slot++)
        pulls[slot] = PULLS[own.label](rank[slot]);
    }
  }

  function differentiate(strength: number, holding: number, damping: number): void {
    for (let event = 0; event < count; event++) {
      const pull = strength * pulls[slots[event]];
      const hold = holding * holds[event];
      gradients[event] = weights[event] * (hold * moves[event] + pull * binWidth * excess[slots[event]]);
      hessians[event] = Math.abs(weights[event]) * (hold + damping * pull);
    }
  }

  const columns = binnedColumns(frame);
  function withGrower<T>(leafEvents: number, use: (grow: (round: number) => GrownTree) => T): T {
    const minHessianFraction = Math.min(leafEvents / count, LEAF.share);
    const limits = { ...LIMITS, featuresPerSplit: featuresPerSplit(columns, 1), minHessianFraction };
    return withTreeFit(training, columns, limits, (fit) =>
      use((round) =>
        treeKernels.growOnGradients(fit, gradients, hessians, deriveSeed(seed, 'flat', round), leaves),
      ),
    );
  }

  /** The share of the departures that one tree can take out, which is near 1 if the variables are features. */
  function explainedShare(): number {
    survey(grid.cells[0]);
    differentiate(1, 0, 1);
    const tree = withGrower(LEAF.events, (grow) => grow(0));
    const gained = sum(tree.feature, (feature, node) =>
      feature < 0 ? tree.sumGradients[node] * stepOf(tree, node) : 0,
    );
    const whole = slots.reduce(
      (total, slot, event) => total + hessians[event] * (binWidth * excess[slot]) ** 2,
      0,
    );
    return Math.min(Math.max(gained / whole || 0, MIN_EXPLAINED), 1);
  }

  // Where the features say little about the variables, a step achieves less and is noisier. It is then given a harder
  // pull, a longer stride and larger leaves.
  const explained = explainedShare();
  const trees = withGrower(LEAF.events / explained, (grow) =>
    range(ROUNDS).map((round) => {
      survey(grid.cells[round % grid.cells.length]);
      differentiate(flat.strength / explained, 1, Math.max(explained, MIN_DAMPING));
      const grown = grow(round);
      const values = grown.gain.map((_, node) => stepOf(grown, node));
      for (let event = 0; event < count; event++) moves[event] += values[leaves[event]];
      report({ fraction: (round + 1) / ROUNDS });
      return modelTree(grown, values, columns);
    }),
  );
  return treesModel(training, [0], [trees]);
}

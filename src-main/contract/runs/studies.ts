// Runs that study a trained model. `model` is the ID of the run that made it, and `cut` a score.
import { z } from 'zod';
import { type Analysis, chosenFeatures } from '../analysis.ts';
import { shapedSpectators } from '../data/twins.ts';
import { reviewedColumns } from '../flat.ts';
import type { ByClass, Sums } from '../histogram.ts';
import type { Tree } from '../model/trees.ts';
import type { Estimate, TwoSampleTest } from '../performance.ts';
import { EVERY_TARGET, runKind, type RunRequest } from './kind.ts';

export const ofModel = z.object({ model: z.string() });
export const atCut = ofModel.extend({ cut: z.number().min(0).max(1) });

export const study = {
  version: 2,
  lane: 'short',
  basis: ({ model }: { model: string }) => model,
  uses: ({ model }: { model: string }) => [model],
} as const;

/** The columns are the model's features, in its own order. Any others that are `studied` are auxiliary. */
export function onOwnEvents<Input>(
  analysis: Analysis,
  input: Input,
  studied: string[] = [],
): RunRequest<Input> {
  const columns = chosenFeatures(analysis);
  return {
    input,
    parts: ['train', 'test'],
    columns,
    auxiliary: studied.filter((name) => !columns.includes(name)),
  };
}

export interface Comparison {
  /** The test AUC of `model` minus that of `other`, event by event. Other targets have the log-loss or the RMSE. */
  difference: Estimate;
  /** Two-sided. */
  p: number;
}

const compareModels = runKind<Comparison>()({
  ...study,
  title: 'Comparing two models',
  targets: EVERY_TARGET,
  options: ofModel.extend({ other: z.string() }),
  uses: ({ model, other }) => [model, other],
  // Only margins are stored, so models of other targets score the events again.
  request: ({ target }, _, used) => ({
    input: {},
    parts: ['test'],
    columns: target ? [...new Set(used.flatMap(({ columns }) => columns))] : [],
  }),
});

export interface EfficiencyCurve extends ByClass<(Estimate | null)[]> {
  /** Equal bins of the variable. A bin without events is null. */
  low: number;
  high: number;
}

const efficiencyCurve = runKind<EfficiencyCurve>()({
  ...study,
  title: 'Efficiency',
  options: atCut.extend({ column: z.string(), bins: z.int().min(2).max(200).default(20) }),
  request: (analysis, { cut, column, bins }) => onOwnEvents(analysis, { cut, column, bins }, [column]),
});

export interface Dependence {
  /** One axis for each feature. */
  axes: { feature: string; values: number[] }[];
  /** The mean score of training events with those features set to each grid point. The first axis runs fastest. */
  scores: number[];
  /** Some training events, to draw beside it, with a value for each axis. */
  events: { signal: boolean; values: number[] }[];
}

/** With one feature this is the partial dependence, and with two the decision regions. */
const dependence = runKind<Dependence>()({
  ...study,
  title: 'Partial dependence',
  targets: ['regression'],
  options: ofModel.extend({ features: z.array(z.string()).min(1).max(2) }),
  request: (analysis, { features }) => onOwnEvents(analysis, { features }),
});

/** Each feature's own AUC, folded to at least 0.5, best first. For a regression it is the size of its rank correlation with the target. */
const loneFeatures = runKind<{ name: string; auc: number }[]>()({
  ...study,
  version: 3,
  title: 'Looking for a leak',
  targets: EVERY_TARGET,
  options: ofModel,
  request: (analysis) => onOwnEvents(analysis, {}),
});

export interface Sculpting extends TwoSampleTest {
  spectator: string;
  /** Whether the background that passes differs in shape from that which fails, by enough to matter. */
  sculpted: boolean;
  /** Why that could not be told, to follow "as". Null if it was. */
  untested: string | null;
  /** The background's least and greatest efficiency in slices of the spectator, if enough passes to slice. */
  efficiency: { least: number; most: number } | null;
  /** The background's histogram before and after the cut. */
  low: number;
  high: number;
  before: Sums;
  after: Sums;
  /** Where it is sculpted, the features that carry the spectator, strongest first, from 0 to 1. */
  responsible: { name: string; strength: number }[];
}

/** To stand before the p-value. */
export function efficiencyText(efficiency: Sculpting['efficiency']): string {
  const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;
  return efficiency
    ? `its efficiency runs from ${percent(efficiency.least)} to ${percent(efficiency.most)}, `
    : '';
}

const sculpting = runKind<Sculpting[]>()({
  ...study,
  version: 3,
  title: 'Checking for sculpting',
  /** By default it is of the background. */
  options: atCut.extend({ of: z.literal('signal').optional() }),
  request(analysis, { cut, of }) {
    const spectators = reviewedColumns({ ...analysis, spectators: shapedSpectators(analysis, of) });
    return onOwnEvents(analysis, { cut, spectators, of }, spectators);
  },
});

export interface DataAgainstSimulation {
  low: number;
  high: number;
  data: Sums;
  /** Scaled to the data. */
  simulation: Sums;
}

export interface Mismodelling {
  /** Events at or above this score are left out of everything here. Null once unblinded. */
  blindFrom: number | null;
  scores: DataAgainstSimulation;
  /** Worst first. */
  features: ({ name: string; mismodelled: boolean; shapes: DataAgainstSimulation } & TwoSampleTest)[];
  /** The held-out AUC of a classifier of data against simulation: 0.5 when they agree. */
  classifierAuc: Estimate;
}

/** `cut` is the loosest of the signals'. Null where too few events lie outside the blinded region. */
const mismodelling = runKind<Mismodelling | null>()({
  ...study,
  version: 3,
  title: 'Comparing data with simulation',
  options: atCut,
  request: (analysis, { cut }) => ({
    input: { cut: analysis.evaluation.unblinded ? null : cut },
    parts: ['train', 'test', 'data'],
    columns: chosenFeatures(analysis),
  }),
});

export interface TreeView {
  /** How many trees the model holds, its members' included. */
  count: number;
  /** What the tree's features index: the model's features, after any preprocessing. */
  features: string[];
  tree: Tree;
  /** Its category, as in "category is 1". */
  where?: string;
  /** The leaves hold shares of a score, and not of a margin. */
  sumsToScore: boolean;
}

/** One tree of a trained model, or its last if it has fewer. Null for a model without trees. */
const treeView = runKind<TreeView | null>()({
  ...study,
  version: 1,
  title: 'Drawing a tree',
  options: ofModel.extend({ index: z.int().nonnegative() }),
  request: (_, { index }) => ({ input: { index }, parts: [], columns: [] }),
});

export interface TreeEvents {
  /** For each of the two inputs, the range that holds nearly all events. */
  ranges: { low: number; high: number }[];
  events: { signal: boolean; values: number[] }[];
}

/** Some of a model's training events as one of its trees sees them, in two of that tree's `features`. */
const treeEvents = runKind<TreeEvents>()({
  ...study,
  version: 1,
  title: "Drawing a tree's regions",
  options: ofModel.extend({ index: z.int().nonnegative(), features: z.array(z.string()).length(2) }),
  request: (analysis, { index, features }) => ({
    input: { index, features },
    parts: ['train'],
    columns: chosenFeatures(analysis),
  }),
});

export const studyRuns = {
  treeView,
  treeEvents,
  compareModels,
  efficiencyCurve,
  dependence,
  loneFeatures,
  sculpting,
  mismodelling,
};

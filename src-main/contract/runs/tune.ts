import { greatest } from 'd3-array';
import { z } from 'zod';
import { designOf, flattened, type LearnerChoice, weightingOf } from '../design.ts';
import { yieldsPart } from '../evaluation.ts';
import { SIGNIFICANCE } from '../fit.ts';
import { type SettingDeclarations, type SettingValues, settingValuesSchema } from '../settings.ts';
import { typedClassWeights } from '../target.ts';
import { foldCountSchema } from './cross-validate.ts';
import { modelInputs, routed } from '../routing.ts';
import { EVERY_TARGET, runKind } from './kind.ts';
import { trainingChoice } from './train.ts';
import { isPointMetric } from '../working-points.ts';
import { inWindow, withWindowColumn } from './window.ts';

export const SEARCHES = ['bayes', 'random', 'grid'] as const;

export const MAX_BATCH = 32;

/** The values that one setting takes in a search. Without a scale, a range follows the setting's declaration. */
export const axisSchema = z.union([
  z.object({ values: z.array(settingValuesSchema.valueType).min(1) }),
  z.object({ low: z.number(), high: z.number(), scale: z.enum(['linear', 'log']).optional() }),
]);
export type Axis = z.infer<typeof axisSchema>;

/** A grid over more ranges than this has only a few points along each. */
const MAX_DEFAULT_GRID_AXES = 3;

/** What is searched where nothing is named: the ranges that the settings declare. */
export function declaredSpace(declarations: SettingDeclarations, isGrid = false): Record<string, Axis> {
  const axes = Object.entries(declarations).flatMap(([name, setting]) =>
    'search' in setting && setting.search ? [[name, setting.search] as const] : [],
  );
  return Object.fromEntries(axes.slice(0, isGrid ? MAX_DEFAULT_GRID_AXES : undefined));
}

export interface Trial {
  /** What the search chose. The analysis's other settings stay as they are. */
  settings: SettingValues;
  /** The chosen metric and the AUC, which a regression lacks, as means over the folds that were run. */
  score: number;
  auc?: number;
  folds: number[];
  /** It was so far behind the best that its other folds were skipped. */
  dropped: boolean;
  /** This is set if a lower score is better. */
  minimised?: boolean;
}

/** A higher merit is better, whichever way the metric runs. */
export const meritOf = ({ score, minimised }: Trial): number => (minimised ? -score : score);

/** Gives the best trial first, and those that were dropped last. */
export const rankedTrials = (trials: readonly Trial[]): Trial[] =>
  trials.toSorted((a, b) => Number(a.dropped) - Number(b.dropped) || meritOf(b) - meritOf(a));

export const bestTrial = (trials: readonly Trial[]): Trial | undefined =>
  greatest(
    trials.filter(({ dropped }) => !dropped),
    meritOf,
  );

/** What every trial sets for itself has no bearing on a search, which so stays fresh when its best is adopted. */
export function withoutSearched(
  { learner, settings }: LearnerChoice,
  over: Record<string, Axis>,
): LearnerChoice {
  const isSetByTrials = (name: string): boolean =>
    Object.hasOwn(over, name) || (name === 'patience' && settings.patience === 0 && 'trees' in over);
  return {
    learner,
    settings: Object.fromEntries(Object.entries(settings).filter(([name]) => !isSetByTrials(name))),
  };
}

const isOfYields = (metric?: string): boolean => metric === SIGNIFICANCE || isPointMetric(metric ?? '');

/** Each trial is a live point. After a cancel, the same order resumes from the finished ones. */
export const tune = runKind<{ best: Trial; trials: Trial[] }, Trial>()({
  version: 2,
  title: 'Tuning',
  targets: EVERY_TARGET,
  options: z.object({
    learner: z.string().optional(),
    search: z.enum(SEARCHES).default('bayes'),
    /** By setting. Empty searches every setting that declares a range. */
    over: z.record(z.string(), axisSchema).default({}),
    /** A grid's ranges get about this many points in all; its lists are always tried in full. */
    trials: z.int().min(1).max(1000).default(30),
    /** A Bayesian search proposes so many trials at a time, by default one. A cluster does them side by side. */
    batch: z.int().min(1).max(MAX_BATCH).optional(),
    folds: foldCountSchema.default(3),
    metric: z.string().default('auc'),
  }),
  adjust: (analysis, { metric }) => (isOfYields(metric) ? withWindowColumn(analysis) : analysis),
  request: (analysis, { learner, ...search }) => {
    const plain = designOf(withoutSearched(trainingChoice(analysis, learner), search.over));
    const design = flattened(analysis.flat, routed(analysis, plain));
    const { signal, systematic } = analysis.evaluation;
    const ofYields = isOfYields(search.metric);
    const evaluation = ofYields ? { ...yieldsPart(analysis.evaluation), signal, systematic } : undefined;
    return inWindow(
      analysis,
      {
        input: {
          ...search,
          design,
          evaluation,
          classWeights: search.metric === 'log-loss' ? undefined : typedClassWeights(analysis),
        },
        // The test events give only each sample's total weight.
        parts: ofYields ? ['train', 'test'] : ['train'],
        byProcess: ofYields,
        columns: modelInputs(analysis),
        // A significance is of one signal, against a background that is scored at the same value of a parameter.
        weights: { ...weightingOf(design), ...(ofYields && { parameter: undefined }) },
      },
      ofYields,
    );
  },
});

import { z } from 'zod';
import { InputError } from '../errors.ts';
import type { CutTable, Performance, RegressionPerformance } from '../performance.ts';
import { modelInputs } from '../routing.ts';
import { weightingOf } from '../design.ts';
import { type ConstructionInput, searchOptions } from './features/construction.ts';
import { EVERY_TARGET, type Part, runKind } from './kind.ts';
import type { Rival } from './rivals.ts';
import { modelDesign } from './train.ts';
import { inWindow, withWindowColumn } from './window.ts';

export interface Spread {
  mean: number;
  sd: number;
}

/** The figures of a fold, with their titles. A target has only some of them, and its main one comes first. */
export const FOLD_FIGURES = {
  logLoss: 'Log-loss',
  auc: 'AUC',
  accuracy: 'Accuracy',
  rmse: 'RMSE',
  mae: 'MAE',
};
export type FoldFigure = keyof typeof FOLD_FIGURES;
export type FoldScore = Partial<Record<FoldFigure, number>>;

export const figuresIn = (fold: FoldScore): FoldFigure[] =>
  (Object.keys(FOLD_FIGURES) as FoldFigure[]).filter((figure) => figure in fold);

export interface CrossValidation extends Partial<Record<FoldFigure, Spread>> {
  /** Every fold of every repeat. */
  folds: FoldScore[];
}

interface CrossValidationResult extends CrossValidation {
  /** By physical weights, for yields. A regression has `predicted` in its place. */
  outOfFold?: Performance;
  predicted?: RegressionPerformance;
  /** The folds' AUCs count each signal sample equally. */
  equalSignals?: boolean;
  rivals?: Rival[];
  inWindow?: CutTable;
}

export const foldCountSchema = z.int().min(2).max(100);

/** A run refits a learner as it is set today, or else the design of the run `model`. */
export const refitOptions = z.object({ learner: z.string().optional(), model: z.string().optional() });

export const crossValidate = runKind<CrossValidationResult, FoldScore>()({
  version: 2,
  title: 'Cross-validation',
  targets: EVERY_TARGET,
  options: refitOptions.extend({
    folds: foldCountSchema.default(5),
    repeats: z.int().min(1).max(100).default(1),
    /** In the place of the ticked ones. */
    features: z.array(z.string()).optional(),
    /** Each fold first constructs formulas from its own training events. */
    construct: z.boolean().optional(),
    /** These columns are compared with the out-of-fold scores. */
    rivals: z.array(z.string()).optional(),
    /** It also counts the out-of-fold scores in the analysis's window. */
    inWindow: z.boolean().optional(),
  }),
  basis: ({ model }) => model,
  adjust: (analysis, options) => (options.inWindow ? withWindowColumn(analysis) : analysis),
  request: (analysis, { learner, folds, repeats, features, construct, rivals, ...options }, [model]) => {
    const design = modelDesign(analysis, learner, model);
    if (construct && analysis.target)
      throw new InputError('Formulas are constructed within folds only for two classes.');
    const construction: Partial<ConstructionInput> = construct
      ? { search: searchOptions.parse({ rebuilds: 'skip' }) }
      : {};
    const request = {
      input: { ...construction, design, folds, repeats, rivals },
      auxiliary: rivals,
      constructs: construct,
      // The test events give only each sample's total weight, for yields.
      parts: ['train', 'test'] as Part[],
      columns: modelInputs({ ...analysis, chosen: features ?? analysis.chosen }),
      // The folds' scores choose among learners and settings, so they weigh the signals as training does.
      weights: weightingOf(design),
    };
    return inWindow(analysis, request, Boolean(options.inWindow));
  },
});

import { z } from 'zod';
import { chosenFeatures } from '../analysis.ts';
import { runKind } from './kind.ts';
import { learnerChoice } from './train.ts';

export interface Spread {
  mean: number;
  sd: number;
}

export interface FoldScore {
  auc: number;
  accuracy: number;
}

export interface CrossValidation {
  auc: Spread;
  accuracy: Spread;
  folds: FoldScore[];
}

export const crossValidate = runKind<CrossValidation, FoldScore>()({
  version: 1,
  title: 'Cross-validation',
  options: z.object({ learner: z.string().optional(), folds: z.int().min(2).max(100).default(5) }),
  request: (analysis, { learner, folds }) => ({
    input: { ...learnerChoice(analysis, learner), folds },
    parts: ['train'],
    columns: chosenFeatures(analysis),
  }),
});

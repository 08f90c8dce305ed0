// Runs that make a model from trained ones. Each model is named by the ID of the run that made it.
import { z } from 'zod';
import { chosenFeatures } from '../../analysis.ts';
import type { CurvePoint } from '../../progress.ts';
import { runKind } from '../kind.ts';
import type { TrainResult } from '../train.ts';

/** The models may have different features, but must share their training and test events. */
const combine = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Combining models',
  options: z.object({
    models: z.array(z.string()).min(2, 'Choose at least two models.').max(30),
    method: z.enum(['average', 'stack']),
  }),
  basis: ({ models }) => models[0],
  uses: ({ models }) => models,
  request: (_, { method }, used) => ({
    input: { method },
    parts: ['train', 'test'],
    columns: [...new Set(used.flatMap(({ columns }) => columns))],
  }),
});

const retrain = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Retraining on all events',
  options: z.object({ model: z.string() }),
  basis: ({ model }) => model,
  uses: ({ model }) => [model],
  request: (analysis, { model }) => ({
    input: { from: model },
    parts: ['labelled', 'train'],
    columns: chosenFeatures(analysis),
  }),
});

export const ensembleRuns = { combine, retrain };

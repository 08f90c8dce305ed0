import type { z } from 'zod';
import type { Failure } from '../errors.ts';
import { crossValidate } from './cross-validate.ts';
import { curveRuns } from './curves.ts';
import { construct } from './features/construction.ts';
import { redundancy } from './features/pruning.ts';
import { rank, screenPairs } from './features/ranking.ts';
import { select } from './features/selection.ts';
import { components, correlate } from './features/structure.ts';
import { compareSets, importance } from './features/usefulness.ts';
import { fitRuns } from './fit.ts';
import { reweight } from './reweight.ts';
import { flatness, flatnessCost } from './flatness.ts';
import { response } from './response.ts';
import { rivals } from './rivals.ts';
import { routingRuns } from './routing.ts';
import { shapleyRuns } from './shapley.ts';
import { portfolio } from './portfolio.ts';
import { studyRuns } from './studies.ts';
import { modelRuns, type ModelResult } from './train.ts';
import { tune } from './tune.ts';
import { windowYields } from './window.ts';

/** The code of each family is in the file of its name in `jobs/runs/`. */
const families = {
  models: modelRuns,
  refits: { crossValidate, tune, portfolio, flatnessCost, ...curveRuns },
  studies: { ...studyRuns, ...shapleyRuns, response, rivals, flatness, windowYields },
  fit: fitRuns,
  routing: routingRuns,
  reweight: { reweight },
  features: {
    compareSets,
    components,
    construct,
    correlate,
    importance,
    rank,
    redundancy,
    screenPairs,
    select,
  },
};

export const runKinds = {
  ...families.models,
  ...families.refits,
  ...families.studies,
  ...families.fit,
  ...families.routing,
  ...families.reweight,
  ...families.features,
};

export type RunFamily = keyof typeof families;
export type KindsOf<F extends RunFamily> = keyof (typeof families)[F] & RunName;

export const familyOf = (kind: RunName): RunFamily =>
  (Object.keys(families) as RunFamily[]).find((family) => kind in families[family]) as RunFamily;

type Kinds = typeof runKinds;
export type RunName = keyof Kinds;
export type OptionsOf<K extends RunName> = z.input<Kinds[K]['options']>;
export type InputOf<K extends RunName> = ReturnType<Kinds[K]['request']>['input'];
export type ResultOf<K extends RunName> = NonNullable<Kinds[K]['types']>['result'];
export type PointOf<K extends RunName> = NonNullable<Kinds[K]['types']>['point'];

export interface Run<K extends RunName = RunName> {
  /** The hash of its request. */
  id: string;
  kind: K;
  options: z.output<Kinds[K]['options']>;
  state: 'running' | 'done' | 'failed';
  /** Why it failed, which may be that it was cancelled. */
  failure: Failure | null;
  /** The same order would make a different request today. */
  stale: boolean;
  /** It makes a model whose design can be fitted again, as cross-validation does. */
  canRefit: boolean;
}

export type ModelKind = { [K in RunName]: ResultOf<K> extends ModelResult ? K : never }[RunName];

export const isModelRun = (run: Run): run is Run<ModelKind> => runKinds[run.kind].makesModel !== undefined;

import type { z } from 'zod';
import type { Failure } from '../errors.ts';
import { crossValidate } from './cross-validate.ts';
import { curveRuns } from './curves.ts';
import { ensembleRuns } from './ensembles/index.ts';
import { featureRuns } from './features/index.ts';
import { modelCopy, outsideModel } from './outside-model.ts';
import { studyRuns } from './studies.ts';
import { train } from './train.ts';
import { treeEvents, treeView } from './tree-view.ts';
import { tune } from './tune.ts';

export const runKinds = {
  crossValidate,
  train,
  tune,
  modelCopy,
  outsideModel,
  treeView,
  treeEvents,
  ...curveRuns,
  ...studyRuns,
  ...ensembleRuns,
  ...featureRuns,
};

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
}

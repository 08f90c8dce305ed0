import type { RunName } from '../../contract/runs/index.ts';
import type { RunCode } from '../run.ts';
import { ensembleCode } from './ensembles/index.ts';
import { featureRuns } from './features/index.ts';

export type RunCodeList<Names extends RunName> = { [K in Names]: () => Promise<RunCode<K>> };

export const runCode: RunCodeList<RunName> = {
  train: async () => (await import('./train.ts')).trainRun,
  crossValidate: async () => (await import('./cross-validate.ts')).crossValidateRun,
  modelCopy: async () => (await import('./outside-model.ts')).modelCopyRun,
  outsideModel: async () => (await import('./outside-model.ts')).outsideModelRun,
  tune: async () => (await import('./tune.ts')).tuneRun,
  learningCurve: async () => (await import('./curves.ts')).learningCurveRun,
  settingCurve: async () => (await import('./curves.ts')).settingCurveRun,
  refitBand: async () => (await import('./curves.ts')).refitBandRun,
  compareModels: async () => (await import('./studies.ts')).compareModelsRun,
  efficiencyCurve: async () => (await import('./studies.ts')).efficiencyCurveRun,
  dependence: async () => (await import('./studies.ts')).dependenceRun,
  loneFeatures: async () => (await import('./studies.ts')).loneFeaturesRun,
  sculpting: async () => (await import('./studies.ts')).sculptingRun,
  mismodelling: async () => (await import('./studies.ts')).mismodellingRun,
  ...ensembleCode,
  treeView: async () => (await import('./tree-view.ts')).treeViewRun,
  treeEvents: async () => (await import('./tree-view.ts')).treeEventsRun,
  ...featureRuns,
};

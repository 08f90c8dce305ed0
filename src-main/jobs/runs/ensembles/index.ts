import type { RunCodeList } from '../index.ts';

export const ensembleCode: RunCodeList<'combine' | 'retrain'> = {
  combine: async () => (await import('./combine.ts')).combineRun,
  retrain: async () => (await import('./retrain.ts')).retrainRun,
};

import type { featureRuns as kinds } from '../../../contract/runs/features/index.ts';
import type { RunCodeList } from '../index.ts';

export const featureRuns: RunCodeList<keyof typeof kinds> = {
  compareSets: async () => (await import('./usefulness.ts')).compareSetsRun,
  components: async () => (await import('./structure.ts')).componentsRun,
  correlate: async () => (await import('./structure.ts')).correlateRun,
  importance: async () => (await import('./usefulness.ts')).importanceRun,
  rank: async () => (await import('./filters.ts')).rankRun,
  redundancy: async () => (await import('./filters.ts')).redundancyRun,
  screenPairs: async () => (await import('./filters.ts')).screenPairsRun,
  select: async () => (await import('./select.ts')).selectRun,
};

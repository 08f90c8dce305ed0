export const dataJobs = {
  describeFiles: async () => (await import('./import.ts')).describeFiles,
  storeColumns: async () => (await import('./import.ts')).storeColumns,
  writeExample: async () => (await import('./import.ts')).writeExample,
  readScoringRecipe: async () => (await import('./apply/index.ts')).readScoringRecipe,
  apply: async () => (await import('./apply/index.ts')).applyModel,
};

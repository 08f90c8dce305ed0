export const dataJobs = {
  describeFiles: async () => (await import('./import.ts')).describeFiles,
  storeColumns: async () => (await import('./import.ts')).storeColumns,
  writeExample: async () => (await import('./import.ts')).writeExample,
  apply: async () => (await import('./apply/index.ts')).applyModel,
};

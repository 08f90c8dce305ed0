export const exportJobs = {
  exportFormats: async () => (await import('./models.ts')).exportFormats,
  exportModel: async () => (await import('./models.ts')).exportModel,
  importModel: async () => (await import('./models.ts')).importModel,
  writeResults: async () => (await import('./results.ts')).writeResults,
};

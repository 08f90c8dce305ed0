import type { Migration } from './migration.ts';

export const toVersion2: Migration = {
  analysis: (analysis) => analysis,
  model: (model) => model,
  session: (index) => index,
  result: (result) => result,
};

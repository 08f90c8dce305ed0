import type { Migration } from './migration.ts';
import { viewsByName } from './version-2-views.ts';

export const toVersion2: Migration = {
  analysis: (analysis) => analysis,
  model: (model) => model,
  session: (index) => ({ ...index, auto: [], views: viewsByName(index.views) }),
  result: (result) => result,
};

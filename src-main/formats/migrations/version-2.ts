import type { Migration } from './migration.ts';
import { maskAnalysis, maskRecipe, maskRuns } from './version-2-sentinels.ts';
import { viewsByName } from './version-2-views.ts';
import { keepYields } from './version-2-weights.ts';

export const toVersion2: Migration = {
  analysis: (analysis) => keepYields(maskAnalysis(analysis)),
  model: (model) => ({ ...model, recipe: maskRecipe(model.recipe) }),
  session: (index) => ({ ...maskRuns(index), auto: [], views: viewsByName(index.views) }),
  result: (result, kind) => (kind === 'modelCopy' ? maskRecipe(result) : result),
};

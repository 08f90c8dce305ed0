import type { Migration, Stored } from './migration.ts';
import { boundedFigures } from './version-2-figures.ts';
import { withRunVersions } from './version-2-runs.ts';
import { maskAnalysis, maskRecipe, maskRuns } from './version-2-sentinels.ts';
import { viewsByName } from './version-2-views.ts';
import { keepYields } from './version-2-weights.ts';

/** Version 1 missed all but gross sculpting, so only what it found still stands. */
const sculptingOf = (spectator: Stored): Stored => ({
  ...spectator,
  efficiency: null,
  untested: spectator.sculpted ? null : 'this result is from a version with a weaker test',
});

/** By kind of run. */
const RESULTS: Partial<Record<string, (result: Stored) => Stored>> = {
  modelCopy: maskRecipe,
  sculpting: (spectators) => spectators.map(sculptingOf),
};

export const toVersion2: Migration = {
  // Joining copies would move events across the split that the stored models were tested on.
  analysis: (analysis) => ({ ...keepYields(maskAnalysis(analysis)), copiesBy: null }),
  model: (model) => ({ ...model, recipe: maskRecipe(model.recipe) }),
  session: (index) => ({ ...withRunVersions(maskRuns(index)), auto: [], views: viewsByName(index.views) }),
  result: (result, kind) => RESULTS[kind]?.(result) ?? boundedFigures(result),
};

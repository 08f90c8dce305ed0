import type { Progress } from '../../contract/progress.ts';
import type { SelectorPlot } from '../../contract/runs/features/selection.ts';
import { resolveSettings } from '../../contract/settings.ts';
import { componentsOf } from '../../features/components.ts';
import { correlationsOf } from '../../features/correlations.ts';
import { compareSets, importancesOf } from '../../features/importance.ts';
import { screenPairs } from '../../features/pairs.ts';
import { rankFeatures } from '../../features/ranking.ts';
import { redundancyOf } from '../../features/redundancy.ts';
import { everyEvent } from '../../features/table.ts';
import type { FamilyCode } from './context.ts';
import { storedModel } from './model-folder.ts';

const REDRAW_MS = 400;

export const code: FamilyCode<'features'> = {
  correlate: ({ method, among, part }, { frames }) => {
    const correlations = correlationsOf(frames[part], method, among);
    // Later digits are the rounding of float32, and would double the size of the result.
    const matrix = correlations.matrix.map((row) => row.map((value) => Math.round(value * 1e7) / 1e7));
    return { ...correlations, matrix };
  },

  components: ({ part }, { frames, seed }) => componentsOf(frames[part], seed),

  rank: (options, context) => rankFeatures(everyEvent(context.training), options, context),

  redundancy: (_, context) => redundancyOf(context.training, context),

  screenPairs: (_, { training, report }) => screenPairs(everyEvent(training), report),

  select: async ({ selector: name, settings, design }, { training, seed, report, delegate }) => {
    const { findSelector } = await import('../../features/selectors/index.ts');
    const selector = findSelector(name);
    // Refuses events without features or without both classes, in the same words whatever the selector.
    everyEvent(training);
    let latest: Progress<never> = { fraction: null };
    let shown = -Infinity;
    const show = (plot: () => SelectorPlot): void => {
      if (performance.now() - shown < REDRAW_MS) return;
      shown = performance.now();
      report({ ...latest, point: structuredClone(plot()) });
    };
    return selector.select(training, resolveSettings(selector.settings, settings), {
      design,
      seed,
      delegate,
      report: (progress) => report((latest = progress)),
      show,
    });
  },

  construct: async (input, context) =>
    (await import('../../features/construction/index.ts')).construct(context.training, input, context),

  importance: ({ design }, context) => {
    const { training, used } = context;
    return importancesOf(storedModel(used[0].folder).classifier, design, training, context);
  },

  compareSets: ({ sets, design }, context) => compareSets(sets, design, context.training, context),
};

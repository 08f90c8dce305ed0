import type { Progress } from '../../../contract/progress.ts';
import type { SelectorPlot } from '../../../contract/runs/features/selection.ts';
import { resolveSettings } from '../../../contract/settings.ts';
import { findSelector } from '../../../features/selectors/index.ts';
import { everyEvent } from '../../../features/table.ts';
import { withSignalWeights } from '../../../learners/balance.ts';
import type { RunCode } from '../../run.ts';

const REDRAW_MS = 400;

export const selectRun: RunCode<'select'> = (
  { selector: name, settings, model },
  { frames, seed, report },
) => {
  const selector = findSelector(name);
  // Refuses events without features or without both classes, in the same words whatever the selector.
  everyEvent(frames.train);
  let latest: Progress<never> = { fraction: null };
  let shown = -Infinity;
  const show = (plot: () => SelectorPlot): void => {
    if (performance.now() - shown < REDRAW_MS) return;
    shown = performance.now();
    report({ ...latest, point: structuredClone(plot()) });
  };
  return selector.select(
    withSignalWeights(frames.train, model.settings),
    resolveSettings(selector.settings, settings),
    {
      model,
      seed,
      report: (progress) => report((latest = progress)),
      show,
    },
  );
};

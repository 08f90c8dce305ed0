import type { Dropped } from '../../../contract/runs/features/pruning.ts';
import { hasTrials, QUICK_LEARNER, type SelectorPlot } from '../../../contract/runs/features/selection.ts';
import type { Command } from '../command.ts';
import { mainMetric } from '../../../contract/target.ts';
import { estimateText } from '../../../contract/wording.ts';
import { withFindings } from '../findings.ts';
import { packed, placementOf } from '../placement.ts';
import { tell } from '../progress.ts';
import { loadData, readSettings, setLearners } from '../setup.ts';
import { fixed, paragraphs, table } from '../text.ts';

function droppedRow({ name, reason, standIn, correlation }: Dropped): string[] {
  return [name, reason, fixed(correlation), standIn ?? ''];
}

function evidence(plot: SelectorPlot, metric: string): string | false {
  switch (plot.kind) {
    case 'pruning':
      return (
        plot.dropped.length > 0 &&
        table(['Dropped', 'Why', 'Correlation', 'Stands for it'], plot.dropped.map(droppedRow))
      );
    case 'boruta':
      return table(
        ['Feature', 'Verdict', 'Hits', 'Forests', 'Median Z'],
        plot.features.map(({ name, verdict, hits, runs, box }) => [
          name,
          verdict,
          hits,
          runs,
          fixed(box[2], 1),
        ]),
      );
    case 'elimination':
      return table(
        ['Features', metric, ''],
        plot.steps.map(({ size, auc }) => [
          size,
          estimateText(auc),
          size === plot.marks?.chosen ? 'chosen' : '',
        ]),
      );
    default:
      return false;
  }
}

export const select: Command<'select'> = async (engine, flags) => {
  const { findSelector } = await import('../../../features/selectors/index.ts');
  const { name, settings } = findSelector(flags.method);
  const placement = await placementOf(flags);
  if ((placement ?? flags.pack) !== undefined && !hasTrials({ settings }))
    tell(`${name} is not made of trials, so a cluster has no part in it.`);
  const { set = [] } = flags;
  const learnerPairs = set.filter(([setting]) => setting.includes('.'));
  const own = readSettings(
    settings,
    set.filter((pair) => !learnerPairs.includes(pair)),
  );
  if (learnerPairs.length > 0) {
    const models = own.model === undefined || own.model === QUICK_LEARNER ? [] : [String(own.model)];
    await setLearners(engine, { models, set: learnerPairs.map((pair) => pair.join('=')) });
  }
  await engine.api.edit({ edit: { selectorSettings: { [name]: own } } });
  await loadData(engine, flags);
  if (flags.pack !== undefined) return packed(engine, 'select', { selector: name }, flags.pack);
  const { result } = await engine.runs.complete('select', { selector: name }, placement);
  const { selected, plot, notes } = result;
  await engine.api.edit({ edit: { chosen: selected } });
  const all = engine.session.analysis.features.length;
  return withFindings(engine, {
    json: result,
    text: paragraphs(
      evidence(plot, mainMetric(engine.session.analysis).title),
      notes.join('\n'),
      [`Selected ${selected.length} of ${all} features:`, ...selected].join('\n  '),
    ),
  });
};

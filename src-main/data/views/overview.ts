import type { CutFlow, Group, Overview, Yield } from '../../contract/data/views.ts';
import type { Events } from '../events/events.ts';
import { BACKGROUND, DROPPED, GROUPS, groupsOfRole, SIGNAL, UNLABELLED } from '../events/labels.ts';
import { addToYield, noYield, type Selection, selectionOf } from '../events/selection.ts';
import { inSlices } from '../events/slices.ts';

function totalYield(yields: readonly Yield[]): Yield {
  const total = noYield();
  for (const { rows, weight, weightSquared } of yields) {
    total.rows += rows;
    total.weight += weight;
    total.weightSquared += weightSquared;
  }
  return total;
}

/** Each sample with each group that its rows may be in. */
export function seriesOf({
  analysis,
}: Events): { sample: number; group: number; title: { sample: string; group: Group } }[] {
  return analysis.samples.flatMap(({ name, role }, sample) =>
    groupsOfRole(role).map((group) => ({ sample, group, title: { sample: name, group: GROUPS[group] } })),
  );
}

/** Yields by sample, then group, then 2 × the steps that the rows pass + whether they are held out. */
async function tally({ analysis }: Events, selection: Selection): Promise<Yield[][][]> {
  const { spans, groups, reach, test, weights, steps } = selection;
  const yields = analysis.samples.map(() =>
    Array.from({ length: DROPPED + 1 }, () => Array.from({ length: 2 * steps + 2 }, noYield)),
  );
  for (const { source, start, end } of spans) {
    const own = yields[source.sample];
    await inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++)
        addToYield(own[groups[row]][2 * reach[row] + test[row]], weights[row]);
    });
  }
  return yields;
}

export async function overview(events: Events): Promise<Overview> {
  const selection = await selectionOf(events);
  const selected = (await tally(events, selection)).map((groups) => groups.map((cells) => cells.slice(-2)));
  const yieldOf = (group: number, test: number): Yield =>
    totalYield(selected.map((groups) => groups[group][test]));
  const { catalogue } = events.store;
  return {
    samples: events.analysis.samples.map(({ name, sources }, sample) => ({
      name,
      sources: sources.map((source) => {
        const { tree, entries, unreadable, skipped = null } = catalogue.table(source).info;
        const trees = catalogue
          .tablesAt({ path: source.path, tree: null })
          .flatMap(({ info }) => info.tree ?? []);
        return { path: source.path, tree, trees, entries, unreadable, skipped };
      }),
      scale: selection.scales[sample],
      selected: totalYield(selected[sample].slice(0, DROPPED).flat()),
      dropped: totalYield(selected[sample][DROPPED]).rows,
    })),
    columns: events.columns,
    train: { signal: yieldOf(SIGNAL, 0), background: yieldOf(BACKGROUND, 0) },
    test: { signal: yieldOf(SIGNAL, 1), background: yieldOf(BACKGROUND, 1) },
    unlabelled: yieldOf(UNLABELLED, 0),
  };
}

export async function cutFlow(events: Events): Promise<CutFlow> {
  const { cuts, distinctBy } = events.analysis;
  const yields = await tally(events, await selectionOf(events));
  const series = seriesOf(events);
  const steps = [
    { title: 'All events', cut: null },
    ...cuts.flatMap(({ expression, enabled }, cut) => (enabled ? [{ title: expression, cut }] : [])),
    ...(distinctBy.length > 0 ? [{ title: 'Without duplicates', cut: null }] : []),
  ];
  return {
    series: series.map(({ title }) => title),
    steps: steps.map((step, passed) => ({
      ...step,
      yields: series.map(({ sample, group }) => totalYield(yields[sample][group].slice(2 * passed))),
    })),
  };
}

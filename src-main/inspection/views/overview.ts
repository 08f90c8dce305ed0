import { group as groupBy, sort } from 'd3-array';
import type { CutFlow, Group, Overview, Yield } from '../../contract/data/views.ts';
import { hasSides } from '../../contract/runs/features/structure.ts';
import { Status } from '../../kernels/events.ts';
import type { Events } from '../../selection/events.ts';
import { groupOf, groupsOfRole } from '../../selection/labels.ts';
import { type Processes, processesOf, type ProcessTally, processTallies } from '../../selection/processes.ts';
import { ownCuts, selectionOf, yieldOf } from '../../selection/selection.ts';
import { classYields } from '../../selection/target.ts';
import { describeSum, treeWeight } from '../../selection/weights.ts';

/** Each class of each process of each sample. No cut changes them. */
export function seriesOf(
  { analysis }: Events,
  { array, ofSample }: Processes,
  tallies: ProcessTally[],
): { sample: number; process: number; group: Group }[] {
  const bySample = groupBy(tallies, ({ sample }) => sample);
  return analysis.samples.flatMap(({ role }, sample) =>
    groupsOfRole(role === 'labelled' && analysis.target?.kind === 'values' ? 'signal' : role).flatMap(
      (group) => {
        const own = (bySample.get(sample) ?? []).filter((tally) => groupOf(tally) === group);
        const held = array ? sort(new Set(own.map(({ process }) => process))) : [ofSample[sample]];
        return held.map((process) => ({ sample, process, group }));
      },
    ),
  );
}

export async function overview(events: Events): Promise<Overview> {
  const selection = await selectionOf(events);
  const selected = (await selection.tallies()).filter(({ reach }) => reach === selection.steps);
  const bySample = groupBy(selected, ({ sample }) => sample);
  const classYield = (group: Group, test: boolean): Yield =>
    yieldOf(selected, (tally) => groupOf(tally) === group && tally.test === test);
  const whole = (group: Group): NonNullable<Overview['classes']>['signal'] => {
    const [train, test] = [classYield(group, false), classYield(group, true)];
    return { rows: train.rows + test.rows, weight: train.weight + test.weight, testRows: test.rows };
  };
  const { catalogue } = events.store;
  const [trained, tested] = [
    await classYields(events, selection, 'train'),
    await classYields(events, selection, 'test'),
  ];
  const plain = ({ rows, weight, weightSquared }: Yield): Yield => ({ rows, weight, weightSquared });
  return {
    ...(trained.length > 0 && {
      named: trained.map((own, label) => ({ name: own.name, train: plain(own), test: plain(tested[label]) })),
    }),
    samples: events.analysis.samples.map(({ name, sources }, sample) => ({
      name,
      sources: sources.map((source) => {
        const table = catalogue.table(source);
        const { tree, entries, unreadable, skipped = null } = table.info;
        const trees = catalogue
          .tablesAt({ path: source.path, tree: null })
          .flatMap(({ info }) => info.tree ?? []);
        const weight = treeWeight(events, { number: source.number, sample, table });
        return { path: source.path, tree, trees, entries, weight, unreadable, skipped };
      }),
      scale: selection.scales[sample],
      generatedSum: describeSum(events, sample),
      selected: yieldOf(bySample.get(sample) ?? [], ({ status }) => status !== Status.dropped),
      dropped: yieldOf(bySample.get(sample) ?? [], ({ status }) => status === Status.dropped).rows,
    })),
    columns: events.columns,
    train: { signal: classYield('signal', false), background: classYield('background', false) },
    test: { signal: classYield('signal', true), background: classYield('background', true) },
    classes: hasSides(events.analysis) ? { signal: whole('signal'), background: whole('background') } : null,
    unlabelled: classYield('unlabelled', false),
  };
}

export async function cutFlow(events: Events): Promise<CutFlow> {
  const { cuts, distinctBy, samples } = events.analysis;
  const selection = await selectionOf(events);
  const processes = await processesOf(events);
  const tallies = await processTallies(events, selection, processes);
  const bySample = groupBy(tallies, ({ sample }) => sample);
  const series = seriesOf(events, processes, tallies);
  const steps = [
    { title: 'All events', cut: null },
    ...ownCuts(events.analysis).map(() => ({ title: "Each sample's own cut", cut: null })),
    ...cuts.flatMap(({ expression, enabled }, cut) => (enabled ? [{ title: expression, cut }] : [])),
    ...(selection.notInTestSample ? [{ title: 'Without copies of test events', cut: null }] : []),
    ...(distinctBy.length > 0 ? [{ title: 'Without duplicates', cut: null }] : []),
  ];
  return {
    series: series.map(({ sample, process, group }) => ({
      sample: samples[sample].name,
      process: processes.names[process],
      group,
    })),
    steps: steps.map((step, passed) => ({
      ...step,
      yields: series.map(({ sample, process, group }) =>
        yieldOf(
          bySample.get(sample) ?? [],
          (tally) => tally.process === process && groupOf(tally) === group && tally.reach >= passed,
        ),
      ),
    })),
  };
}

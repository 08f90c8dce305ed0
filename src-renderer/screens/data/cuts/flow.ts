import { sum } from 'd3';
import type { CutFlow, Group, Yield } from '../../../../src-main/contract/data/views.ts';
import type { CsvTable } from '../../../marks/csv.ts';
import { GROUP_LOOKS, GROUPS, seriesTitle } from '../../../plots/groups.ts';

export interface FlowColumn {
  title: string;
  group: Group;
  /** One for each step. */
  yields: Yield[];
}

function totalOf({ series, steps }: CutFlow, wanted: Group): Yield[] {
  return steps.map(({ yields }) => {
    const parts = yields.filter((_, at) => series[at].group === wanted);
    return {
      rows: sum(parts, ({ rows }) => rows),
      weight: sum(parts, ({ weight }) => weight),
      weightSquared: sum(parts, ({ weightSquared }) => weightSquared),
    };
  });
}

/** Each sample, grouped by class, with the total of any class that has several. */
export function flowColumns(flow: CutFlow): FlowColumn[] {
  return GROUPS.flatMap((group) => {
    const samples = flow.series.flatMap((series, at) =>
      series.group === group
        ? {
            title: seriesTitle(series, flow.series),
            group,
            yields: flow.steps.map(({ yields }) => yields[at]),
          }
        : [],
    );
    const total = {
      title: `All ${GROUP_LOOKS[group].label.toLowerCase()}`,
      group,
      yields: totalOf(flow, group),
    };
    return samples.length > 1 ? [total, ...samples] : samples;
  });
}

export type Passing = Record<Group, { before: Yield; after: Yield }>;

/** Each group's yields on both sides of a cut. Null for one that is off. */
export function passingOf(flow: CutFlow, cut: number): Passing | null {
  const step = flow.steps.findIndex((candidate) => candidate.cut === cut);
  if (step < 1) return null;
  const around = (group: Group): Passing[Group] => {
    const [before, after] = totalOf(flow, group).slice(step - 1);
    return { before, after };
  };
  return { signal: around('signal'), background: around('background'), unlabelled: around('unlabelled') };
}

export function flowTable(flow: CutFlow): CsvTable {
  const columns = flowColumns(flow);
  return [
    ['step', ...columns.flatMap(({ title }) => [`${title} events`, `${title} yield`, `${title} error`])],
    ...flow.steps.map(({ title }, step) => [
      title,
      ...columns.flatMap(({ yields }) => [
        yields[step].rows,
        yields[step].weight,
        Math.sqrt(yields[step].weightSquared),
      ]),
    ]),
  ];
}

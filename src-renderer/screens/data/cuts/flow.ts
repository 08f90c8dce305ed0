import type { CutFlow, Group, Yield } from '../../../../src-main/contract/data/views.ts';
import { processFlows, summedFlow } from '../../../../src-main/statistics/cut-flow.ts';
import type { CsvTable } from '../../../marks/csv.ts';
import { GROUP_LOOKS, GROUPS, seriesTitle } from '../../../plots/groups.ts';

export interface FlowColumn {
  title: string;
  group: Group;
  /** One for each step. */
  yields: Yield[];
}

function totalOf(flow: CutFlow, wanted: Group): Yield[] {
  const { series } = flow;
  return summedFlow(
    flow,
    [...series.keys()].filter((at) => series[at].group === wanted),
  );
}

/** Each process, in the order of the classes, with the total of any class that has several. */
export function flowColumns(flow: CutFlow): FlowColumn[] {
  const all = processFlows(flow).map(({ process, ...rest }) => ({ sample: process, ...rest }));
  return GROUPS.flatMap((group) => {
    const processes = all
      .filter((own) => own.group === group)
      .map((own) => ({ title: seriesTitle(own, all), group, yields: own.yields }));
    const total = {
      title: `All ${GROUP_LOOKS[group].label.toLowerCase()}`,
      group,
      yields: totalOf(flow, group),
    };
    return processes.length > 1 ? [total, ...processes] : processes;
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

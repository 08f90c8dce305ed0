import { sum } from 'd3';
import type { CutFlow, Group, Yield } from '../../../../src-main/contract/data/views.ts';
import { effectiveCount } from '../../../../src-main/statistics/scores.ts';
import {
  MIN_EFFECTIVE_EVENTS,
  sampleVariance,
  type Significances,
  significances,
} from '../../../../src-main/statistics/significance.ts';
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

/** A signal's Asimov significance after each step, with the errors that the Evaluate step allows for. */
export function significancesOf(
  flow: CutFlow,
  { yields }: FlowColumn,
  systematic: number,
): (Significances | null)[] {
  const before = flow.steps[0].yields;
  return totalOf(flow, 'background').map(({ weight }, step) => {
    const variance = sum(flow.steps[step].yields, ({ weightSquared }, at) =>
      flow.series[at].group === 'background'
        ? sampleVariance(weightSquared, before[at].weightSquared, before[at].rows)
        : 0,
    );
    return weight > 0 && effectiveCount(weight, variance) >= MIN_EFFECTIVE_EVENTS
      ? significances(yields[step].weight, { value: weight, error: Math.sqrt(variance) }, systematic)
      : null;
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

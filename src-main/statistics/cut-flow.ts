import { groups, sum } from 'd3-array';
import type { CutFlow, Group, Yield } from '../contract/data/views.ts';

/** For each step, the sum over some of the series. */
export function summedFlow({ steps }: CutFlow, series: number[]): Yield[] {
  return steps.map(({ yields }) => ({
    rows: sum(series, (at) => yields[at].rows),
    weight: sum(series, (at) => yields[at].weight),
    weightSquared: sum(series, (at) => yields[at].weightSquared),
  }));
}

/** Each class of each process, with its yield after each step. */
export function processFlows(flow: CutFlow): { process: string; group: Group; yields: Yield[] }[] {
  const { series } = flow;
  return groups(series.keys(), (at) => `${series[at].group} ${series[at].process}`).map(([, same]) => {
    const { process, group } = series[same[0]];
    return { process, group, yields: summedFlow(flow, same) };
  });
}

import { range, sum } from 'd3';
import type { Density, Group } from '../../src-main/contract/data/views.ts';
import type { CsvTable } from '../marks/csv.ts';
import { equalEdges } from './bins.ts';
import { GROUPS } from './groups.ts';

export const axisEdges = ({ low, high, bins }: Density['x']): number[] => equalEdges(low, high, bins);

/** For each group that has events, the share of its weight in each cell. */
export function sharesOf(density: Density): { group: Group; shares: number[] }[] {
  return GROUPS.filter((group) => density[group].some((weight) => weight !== 0)).map((group) => {
    const total = Math.abs(sum(density[group])) || 1;
    return { group, shares: density[group].map((weight) => weight / total) };
  });
}

export function densityTable(density: Density): CsvTable {
  const [xs, ys] = [density.x, density.y].map(axisEdges);
  const groups = sharesOf(density);
  const rows = range(density.x.bins * density.y.bins).map((cell) => {
    const [i, j] = [cell % density.x.bins, Math.floor(cell / density.x.bins)];
    return [xs[i], xs[i + 1], ys[j], ys[j + 1], ...groups.map(({ shares }) => shares[cell])];
  });
  return [['x low', 'x high', 'y low', 'y high', ...groups.map(({ group }) => group)], ...rows];
}

import { least } from 'd3';
import type { Group, Scatter } from '../../src-main/contract/data/views.ts';
import type { CsvTable } from '../marks/csv.ts';
import type { LegendEntry, Plot, Point } from '../marks/plot.ts';
import { GROUP_LOOKS, GROUPS } from './groups.ts';

export interface Dot extends Point {
  group: Group;
  weight: number;
}

/** The events that have both values. The groups take turns, so that none is drawn on top of another. */
export function dotsOf(scatter: Scatter, xColumn: number, yColumn: number): Dot[] {
  const dots = GROUPS.flatMap((group) => {
    const { weights, values } = scatter[group];
    return weights.flatMap((weight, row) => {
      const [x, y] = [values[xColumn][row], values[yColumn][row]];
      return x === null || y === null ? [] : [{ x, y, group, weight, turn: row / weights.length }];
    });
  });
  return dots.sort((a, b) => a.turn - b.turn);
}

export function paintDots(context: CanvasRenderingContext2D, plot: Plot, dots: Dot[]): void {
  const radius = Math.min(Math.max(Math.sqrt((plot.width * plot.height) / dots.length) / 4, 0.9), 2.5);
  context.globalAlpha = dots.length > 300 ? 0.55 : 0.85;
  for (const { x, y, group } of dots) {
    context.fillStyle = GROUP_LOOKS[group].color;
    context.beginPath();
    context.arc(plot.x(x), plot.y(y), radius, 0, 2 * Math.PI);
    context.fill();
  }
}

export function nearestDot(dots: Dot[], at: Point, plot: Plot): Dot | undefined {
  const [x, y] = [plot.x(at.x), plot.y(at.y)];
  return least(dots, (dot) => Math.hypot(plot.x(dot.x) - x, plot.y(dot.y) - y));
}

export function scatterLegend(scatter: Scatter): LegendEntry[] {
  return GROUPS.filter((group) => scatter[group].total > 0).map((group) => ({
    ...GROUP_LOOKS[group],
    mark: 'point',
  }));
}

export function scatterTable(scatter: Scatter, columns: string[]): CsvTable {
  const rows = GROUPS.flatMap((group) => {
    const { weights, values } = scatter[group];
    return weights.map((weight, row) => [group, weight, ...values.map((column) => column[row])]);
  });
  return [['class', 'weight', ...columns], ...rows];
}

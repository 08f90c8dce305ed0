import { least } from 'd3';
import type { Group, Scatter } from '../../src-main/contract/data/views.ts';
import type { CsvTable } from '../marks/csv.ts';
import type { LegendEntry, Plot, Point } from '../marks/plot.ts';
import { GROUP_LOOKS, GROUPS } from './groups.ts';

/** A dot stays this many pixels inside the frame, whose line would hide it. */
const EDGE = 3;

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

/** In pixels. As in a histogram, what lies beyond an axis is kept at its edge. */
function placeOf({ x, y }: Point, plot: Plot): Point {
  const within = (place: number, length: number): number => Math.max(EDGE, Math.min(place, length - EDGE));
  return { x: within(plot.x(x), plot.width), y: within(plot.y(y), plot.height) };
}

export function paintDots(context: CanvasRenderingContext2D, plot: Plot, dots: Dot[]): void {
  const radius = Math.min(Math.max(Math.sqrt((plot.width * plot.height) / dots.length) / 4, 0.9), 2.5);
  context.globalAlpha = dots.length > 300 ? 0.55 : 0.85;
  for (const dot of dots) {
    const { x, y } = placeOf(dot, plot);
    context.fillStyle = GROUP_LOOKS[dot.group].color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

export function nearestDot<T extends Point>(dots: T[], at: Point, plot: Plot): T | undefined {
  const pointer = placeOf(at, plot);
  return least(dots, (dot) => {
    const { x, y } = placeOf(dot, plot);
    return Math.hypot(x - pointer.x, y - pointer.y);
  });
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

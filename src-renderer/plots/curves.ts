import { least } from 'd3';
import type { CsvTable } from '../marks/csv.ts';
import { type Axis, pixel, type Plot, type Point, type Readout } from '../marks/plot.ts';
import { formatEstimate, formatNumber } from '../theme/format.ts';

export type CurvePoint = Point & { error?: number; xError?: number };

export interface Curve {
  label: string;
  color: string;
  points: CurvePoint[];
  /** Lines show their errors as a band, and points as bars. */
  mark: 'line' | 'dashed' | 'point' | 'ring';
  /** Leaves it out of the legend. */
  unlisted?: boolean;
}

export const heightsOfCurves = (curves: Curve[]): number[] =>
  curves.flatMap(({ points }) => points.flatMap(({ y, error = 0 }) => [y - error, y + error]));

export const placesOfCurves = (curves: Curve[]): number[] =>
  curves.flatMap(({ points }) => points.map(({ x }) => x));

/** Every curve's value at the point nearest to the pointer. */
export function readCurves(curves: Curve[], axis: Axis, at: Point, plot: Plot): Readout | null {
  const across = ({ x }: Point, from: Point): number => Math.abs(pixel(plot.x, x) - pixel(plot.x, from.x));
  const up = ({ y }: Point, from: Point): number => Math.abs(pixel(plot.y, y) - pixel(plot.y, from.y));
  const drawn = curves.map(({ points }) => points.filter(({ x, y }) => Number.isFinite(x + y)));
  const nearest = least(drawn.flat(), (point) => across(point, at) + up(point, at) / 4);
  if (!nearest) return null;
  const rows = curves.flatMap(({ label, color }, index) => {
    const point = least(drawn[index], (point) => across(point, nearest) + up(point, nearest) / 1e6);
    return point && across(point, nearest) < 8
      ? [{ label, color, value: formatEstimate(point.y, point.error ?? 0) }]
      : [];
  });
  return {
    title: `${axis.label}: ${axis.categories?.[nearest.x] ?? formatNumber(nearest.x)}`,
    rows,
    at: nearest,
  };
}

export function curvesTable(curves: Curve[], xAxis: Axis, yAxis: Axis): CsvTable {
  return [
    ['series', xAxis.label, yAxis.label, 'error'],
    ...curves.flatMap(({ label, points }) =>
      points.map(({ x, y, error }) => [label, xAxis.categories?.[x] ?? x, y, error]),
    ),
  ];
}

// TMVA's Uniform and Gauss transformations of one variable.
import quantile from '@stdlib/stats-base-dists-normal-quantile';
import { bisectLeft, pairs } from 'd3-array';
import { InputError } from '../../../contract/errors.ts';
import type { Curve } from '../../../contract/model/steps.ts';
import { childOf, numberAt, numbersIn, type XmlElement } from './xml.ts';

/** TMVA resamples a variable's cumulative histogram at this many points, and interpolates between those. */
const GRID_POINTS = 10_000;
const SMALLEST_HEIGHT = 1e-12;
const SMALLEST_SHARE = { flat: 1e-9, gaussian: 5e-9 };
/** How far a curve's straight lines may be from the transformation. */
const CURVE_TOLERANCE = 3e-7;

export interface Cumulative {
  at(value: number): number;
  /** Where it bends, and two values beyond which it is level. */
  corners: number[];
}

function binEdges(pdf: XmlElement, bins: number): number[] {
  const histogram = childOf(pdf, 'Histogram');
  if (histogram.attributes.HasEquidistantBins === '0') return numbersIn(childOf(pdf, 'HistogramBinning'));
  const [low, high] = [numberAt(histogram, 'XMin'), numberAt(histogram, 'XMax')];
  return Array.from({ length: bins + 1 }, (_, edge) => low + (edge * (high - low)) / bins);
}

/** Along the line through the two points around the value, or through the nearest two. */
function extrapolated({ x, y }: Curve, value: number): number {
  if (x.length === 1) return y[0];
  const at = Math.min(Math.max(bisectLeft(x, value) - 1, 0), x.length - 2);
  return y[at] + ((value - x[at]) * (y[at + 1] - y[at])) / (x[at + 1] - x[at]);
}

export function readCumulative(variable: XmlElement, isFlat: boolean): Cumulative {
  const pdf = childOf(childOf(variable), 'PDF');
  const heights = numbersIn(childOf(pdf, 'Histogram')).map(Math.fround);
  const edges = binEdges(pdf, heights.length);
  const [low, high] = [edges[0], edges[heights.length]];
  if (!(low < high)) throw new InputError('it is damaged, as a Gauss transformation has no range');
  const coarse = { x: pairs(edges, (a, b) => (a + b) / 2), y: heights };

  const width = (high - low) / GRID_POINTS;
  const x = Array.from({ length: GRID_POINTS }, (_, point) => low + (point + 0.5) * width);
  const y = x.map((value) => {
    const height = extrapolated(coarse, value);
    const ofBin = heights[Math.max(bisectLeft(edges, value) - 1, 0)];
    return Math.fround(Math.max(height > SMALLEST_HEIGHT ? height : ofBin, SMALLEST_HEIGHT));
  });

  const least = isFlat ? SMALLEST_SHARE.flat : SMALLEST_SHARE.gaussian;
  const reach = (from: number, to: number, level: number): number =>
    y[from] === y[to] ? x[from] : x[from] + ((level - y[from]) * (x[to] - x[from])) / (y[to] - y[from]);
  const bends = coarse.x.flatMap((centre) =>
    [-1, 0].map((side) => x[bisectLeft(x, centre) + side] ?? centre),
  );
  return {
    at(value) {
      const share = Math.min(Math.max(extrapolated({ x, y }, value), least), 1 - least);
      return isFlat ? share : quantile(share, 0, 1);
    },
    corners: [
      reach(0, 1, 0) - width,
      low,
      ...bends,
      high,
      reach(GRID_POINTS - 1, GRID_POINTS - 2, 1) + width,
    ],
  };
}

/** Straight lines that follow it, halved until they are close enough or no float32 lies between their ends. */
export function curveOf({ at, corners }: Cumulative): Curve {
  const knots = [...new Set(corners.map(Math.fround))].sort((a, b) => a - b);
  const curve = { x: [knots[0]], y: [at(knots[0])] };
  const extend = (from: number, to: number): void => {
    const middle = Math.fround((from + to) / 2);
    const [start, end] = [curve.y[curve.y.length - 1], at(to)];
    const onLine = start + ((middle - from) * (end - start)) / (to - from);
    if (middle > from && middle < to && Math.abs(onLine - at(middle)) > CURVE_TOLERANCE) {
      extend(from, middle);
      extend(middle, to);
    } else {
      curve.x.push(to);
      curve.y.push(end);
    }
  };
  for (const [from, to] of pairs(knots)) extend(from, to);
  return curve;
}

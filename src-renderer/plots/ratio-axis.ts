import { paddedRange } from '../marks/axes.ts';
import type { Axis, Point } from '../marks/plot.ts';

export type RatioPoint = Point & { error?: number };

/** This share of the points may lie off the scale, where arrows stand for them. */
const STRAYS = 0.1;

/** Nearly empty bins must not flatten the rest, so only well measured ones set a scale. */
export const wellMeasured = (points: RatioPoint[]): RatioPoint[] =>
  points.filter(({ y, error = 0 }) => error < y / 2);

/** For ratios that should be 1. It is logarithmic where they clearly differ by more than a factor of 2. */
export function ratioAxis(points: RatioPoint[]): Pick<Axis, 'domain' | 'log'> {
  const measured = wellMeasured(points);
  const holds = (isOff: (point: RatioPoint) => boolean): boolean =>
    measured.filter(isOff).length <= STRAYS * measured.length;
  if (!holds(({ y, error = 0 }) => y - error > 2 || y + error < 0.25))
    return { log: true, domain: paddedRange([0.5, 2, ...measured.map(({ y }) => y)], { log: true }) };
  if (measured.length > 0 && holds(({ y }) => Math.abs(y - 1) > 0.3)) return { domain: [0.7, 1.3] };
  // Noise alone does not widen it further, as a difference of a fifth would then be hard to see.
  return { domain: holds(({ y, error = 0 }) => Math.abs(y - 1) - error > 0.5) ? [0.5, 1.5] : [0, 2] };
}

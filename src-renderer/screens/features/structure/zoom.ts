import type { Point } from '../../../marks/plot.ts';

/** Magnified `k` times, and then moved by shares of the frame's width and height. */
export interface Zoomed extends Point {
  k: number;
}

export const UNZOOMED: Zoomed = { k: 1, x: 0, y: 0 };

/** The point `about`, in shares of the frame, stays where it is, unless the picture would leave an edge bare. */
export function magnified(
  { k, x, y }: Zoomed,
  factor: number,
  most: number,
  about: Point = { x: 0.5, y: 0.5 },
): Zoomed {
  const next = Math.max(Math.min(k * factor, most), 1);
  const shifted = (shift: number, fixed: number): number =>
    Math.max(Math.min(fixed + ((shift - fixed) * next) / k, 0), 1 - next);
  return { k: next, x: shifted(x, about.x), y: shifted(y, about.y) };
}

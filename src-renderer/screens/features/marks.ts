import type { Point } from '../../marks/plot.ts';
import { LINE_HEIGHT, shorten, textWidth } from '../../marks/text.ts';

/** The item at a position along an axis of categories. */
export const nearestIndex = (position: number, { length }: readonly unknown[]): number =>
  Math.max(Math.min(Math.round(position), length - 1), 0);

export interface Label extends Point {
  name: string;
  /** The direction, in radians clockwise from the right, in which it would rather sit from its point. */
  angle: number;
}

export interface PlacedLabel {
  label: Label;
  text: string;
  /** Its top left corner. */
  x: number;
  y: number;
  width: number;
}

const LONGEST = 170;
const TURNS = [0, 0.6, -0.6, 1.2, -1.2, 1.9, -1.9];

/** Gives each label in turn the first free place at one of the distances from its point. One with no room is left out. */
export function placeLabels(
  labels: Label[],
  frame: { width: number; height: number },
  distances: number[],
  textOf = (name: string): string => name,
): PlacedLabel[] {
  const placed: PlacedLabel[] = [];
  for (const label of labels) {
    const text = shorten(textOf(label.name), LONGEST);
    const width = textWidth(text) + 4;
    const isFree = ({ x, y }: Point): boolean =>
      x >= 0 &&
      y >= 0 &&
      x + width <= frame.width &&
      y + LINE_HEIGHT <= frame.height &&
      placed.every(
        (other) => Math.abs(other.y - y) >= LINE_HEIGHT || other.x >= x + width || x >= other.x + other.width,
      );
    const place = distances
      .flatMap((distance) =>
        TURNS.map((turn) => ({
          x: label.x + Math.cos(label.angle + turn) * (distance + width / 2) - width / 2,
          y: label.y + Math.sin(label.angle + turn) * (distance + LINE_HEIGHT / 2) - LINE_HEIGHT / 2,
        })),
      )
      .find(isFree);
    if (place) placed.push({ label, text, width, ...place });
  }
  return placed;
}

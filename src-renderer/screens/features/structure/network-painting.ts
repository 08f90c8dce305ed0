import type { Point } from '../../../marks/plot.ts';
import { divergingColor } from '../../../theme/colors.ts';
import { HIGHLIGHT, UNTICKED } from '../colors.ts';
import type { Edge } from './graph.ts';

/** The links come grouped by their rounded correlation. Lines one device pixel `thin` are four times as fast to draw. */
export function paintLinks(
  context: CanvasRenderingContext2D,
  links: Map<number, Edge[]>,
  places: Point[],
  thin: boolean,
): void {
  for (const [correlation, alike] of links) {
    context.strokeStyle = divergingColor(Math.sign(correlation || 1) * (0.25 + 0.5 * Math.abs(correlation)));
    context.lineWidth = thin ? 1 / context.getTransform().a : 0.5 + correlation ** 2;
    // One path for all would be slower, as its crossings must be worked out.
    for (const { a, b } of alike) {
      context.beginPath();
      context.moveTo(places[a].x, places[a].y);
      context.lineTo(places[b].x, places[b].y);
      context.stroke();
    }
  }
}

export function paintNodes(
  context: CanvasRenderingContext2D,
  looks: { color: string; ticked: boolean; highlighted: boolean }[],
  places: Point[],
  radius: number,
  isPinned: (node: number) => boolean,
): void {
  function circle({ x, y }: Point, size: number, color: string, how: 'fill' | 'stroke'): void {
    context[`${how}Style`] = color;
    context.beginPath();
    context.arc(x, y, size, 0, 2 * Math.PI);
    context[how]();
  }

  context.lineWidth = 1.5;
  looks.forEach(({ color, ticked, highlighted }, node) => {
    const place = places[node];
    if (highlighted) circle(place, radius + 2.5, HIGHLIGHT, 'stroke');
    if (ticked) circle(place, radius, color, 'fill');
    else circle(place, radius - 0.75, color, 'stroke');
    if (!isPinned(node)) return;
    context.strokeStyle = UNTICKED;
    context.strokeRect(place.x - radius - 4, place.y - radius - 4, 2 * radius + 8, 2 * radius + 8);
  });
}

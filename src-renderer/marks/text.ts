import { bisector, range } from 'd3';

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
const RULER_SIZE = 11;
ruler.textRendering = 'geometricPrecision';

export const LINE_HEIGHT = 14;

// Every redraw asks for the same labels again.
const widths = new Map<string, number>();
const MAX_WIDTHS = 50_000;

/** In pixels, in the plots' type. */
export function textWidth(text: string, size = RULER_SIZE): number {
  let width = widths.get(text);
  if (width === undefined) {
    if (widths.size >= MAX_WIDTHS) widths.clear();
    ruler.font = `${RULER_SIZE}px Inter`;
    widths.set(text, (width = ruler.measureText(text).width));
  }
  return (width * size) / RULER_SIZE;
}

/** Drops the middle of a text that is too wide, as column names tend to differ at their ends. */
export function shorten(text: string, width: number, size = RULER_SIZE): string {
  if (textWidth(text, size) <= width) return text;
  const keeping = (kept: number): string =>
    `${text.slice(0, Math.ceil(kept / 2))}…${text.slice(text.length - Math.floor(kept / 2))}`;
  const fitting = bisector((kept: number) => textWidth(keeping(kept), size)).right(range(text.length), width);
  return keeping(Math.max(fitting - 1, 0));
}

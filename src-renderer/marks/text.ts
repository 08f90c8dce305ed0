const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;

ruler.textRendering = 'geometricPrecision';

export const LINE_HEIGHT = 14;

/** In pixels, in the plots' type. */
export function textWidth(text: string, size = 11): number {
  ruler.font = `${size}px Inter`;
  return ruler.measureText(text).width;
}

/** Drops the middle of a text that is too wide, as column names tend to differ at their ends. */
export function shorten(text: string, width: number, size = 11): string {
  let shown = text;
  for (let kept = Math.min(text.length - 1, Math.floor(width / 2)); textWidth(shown, size) > width; kept--) {
    if (kept <= 0) return '…';
    shown = `${text.slice(0, Math.ceil(kept / 2))}…${text.slice(text.length - Math.floor(kept / 2))}`;
  }
  return shown;
}

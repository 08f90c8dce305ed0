import { max, min } from 'd3';
import { PIXELS_PER_MM } from './paper.svelte.ts';

const SVG = 'http://www.w3.org/2000/svg';
export const BORDER = 8;
/** A plot that still moves after this many redraws is saved as it is. */
const MAX_REDRAWS = 100;
const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-dasharray',
  'opacity',
  'font-size',
  'font-weight',
  'text-anchor',
  'text-rendering',
];

/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

export interface Snapshot extends Size {
  svg: SVGSVGElement;
}

export function svgElement(tag: string, attributes: Record<string, string | number> = {}): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** A copy that needs no style sheet, with a picture in place of each canvas. */
function standalone(source: Element): Element {
  const kept = [...source.attributes].filter(
    ({ name }) => !/^(class|style|tabindex|role|aria-(?!label).*|data-.*)$/.test(name),
  );
  const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, value]));
  if (source.firstElementChild instanceof HTMLCanvasElement) {
    return svgElement('image', { ...attributes, href: source.firstElementChild.toDataURL() });
  }
  const style = getComputedStyle(source);
  for (const name of PAINT) attributes[name] = style.getPropertyValue(name).replaceAll('px', '');
  const copy = svgElement(source.tagName, attributes);
  for (const child of source.childNodes) {
    if (child instanceof Text) copy.append(child.data);
    else if (child instanceof Element && !child.hasAttribute('data-screen-only'))
      copy.append(standalone(child));
  }
  return copy;
}

const plotsIn = (holder: HTMLElement): Element[] => [...holder.querySelectorAll('svg[data-plot]')];

/** Resolves once the holder's plots have taken their sizes and have their numbers. */
export async function settled(holder: HTMLElement): Promise<void> {
  let before = '';
  for (let redraws = 0; redraws < MAX_REDRAWS; redraws++) {
    // Sizes are observed after a frame's callbacks, so the second frame shows their effect.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const now = JSON.stringify(plotsIn(holder).map((plot) => plot.getBoundingClientRect()));
    if (now === before && !holder.querySelector('[aria-busy=true]')) return;
    before = now;
  }
}

/** Every `svg[data-plot]` in the holder as one picture, as they are laid out. Plots too large for the page shrink to fit it. */
export function snapshot(holder: HTMLElement, page: Size | null): Snapshot {
  const plots = plotsIn(holder);
  const boxes = plots.map((plot) => plot.getBoundingClientRect());
  const left = (min(boxes, (box) => box.left) ?? 0) - BORDER;
  const top = (min(boxes, (box) => box.top) ?? 0) - BORDER;
  const drawn = {
    width: Math.ceil((max(boxes, (box) => box.right) ?? 0) + BORDER - left),
    height: Math.ceil((max(boxes, (box) => box.bottom) ?? 0) + BORDER - top),
  };
  const { width, height } = page ?? drawn;
  // What is over by rounding alone goes in the border.
  const scale = Math.min((width + 2) / drawn.width, (height + 2) / drawn.height, 1);
  const length = (pixels: number): string | number =>
    page ? `${Number((pixels / PIXELS_PER_MM).toFixed(2))}mm` : pixels;
  const svg = svgElement('svg', {
    width: length(width),
    height: length(height),
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'Inter, Helvetica, Arial, sans-serif',
  }) as SVGSVGElement;
  svg.append(svgElement('rect', { width, height, fill: 'white' }));

  plots.forEach((plot, index) => {
    const { x, y } = boxes[index];
    const group = svgElement('g', { transform: `scale(${scale}) translate(${x - left},${y - top})` });
    group.append(standalone(plot));
    svg.append(group);
  });
  return { svg, width, height };
}

import { max, min } from 'd3';

const SVG = 'http://www.w3.org/2000/svg';
const BORDER = 8;
const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-dasharray',
  'opacity',
  'font-size',
  'text-anchor',
  'text-rendering',
];

export interface Snapshot {
  svg: SVGSVGElement;
  width: number;
  height: number;
}

export function svgElement(tag: string, attributes: Record<string, string | number> = {}): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** A copy that needs no style sheet, with a picture in place of each canvas. */
function standalone(source: Element): Element {
  const kept = [...source.attributes].filter(({ name }) => !['class', 'style', 'tabindex'].includes(name));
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

/** Every `svg[data-plot]` in the holder as one picture, laid out as on the screen but always for white paper. */
export function snapshot(holder: HTMLElement): Snapshot {
  const plots = [...holder.querySelectorAll('svg[data-plot]')];
  const boxes = plots.map((plot) => plot.getBoundingClientRect());
  const left = (min(boxes, (box) => box.left) ?? 0) - BORDER;
  const top = (min(boxes, (box) => box.top) ?? 0) - BORDER;
  const width = Math.ceil((max(boxes, (box) => box.right) ?? 0) + BORDER - left);
  const height = Math.ceil((max(boxes, (box) => box.bottom) ?? 0) + BORDER - top);
  const svg = svgElement('svg', {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'Inter, Helvetica, Arial, sans-serif',
  }) as SVGSVGElement;
  svg.append(svgElement('rect', { width, height, fill: 'white' }));

  holder.style.colorScheme = 'light';
  plots.forEach((plot, index) => {
    const { x, y } = boxes[index];
    const group = svgElement('g', { transform: `translate(${x - left},${y - top})` });
    group.append(standalone(plot));
    svg.append(group);
  });
  holder.style.colorScheme = '';
  return { svg, width, height };
}

<script lang="ts">
  import { extent, group, least, range } from 'd3';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import { onPaper } from '../../../marks/paper.svelte.ts';
  import { getPlot, type Point } from '../../../marks/plot.ts';
  import { selection } from '../workbench.svelte.ts';
  import type { Edge } from './graph.ts';
  import Labels from './Labels.svelte';
  import Lasso from './Lasso.svelte';
  import { layout, setPins } from './layout.svelte.ts';
  import { paintLinks, paintNodes } from './network-painting.ts';
  import Zoom from './Zoom.svelte';
  import type { Zoomed } from './zoom.ts';

  interface Props {
    names: string[];
    edges: Edge[];
    /** From 0 to 1, for each node. */
    importance: number[];
    colorOf(importance: number): string;
    /** A drag draws a lasso, and does not move the picture. */
    lasso: boolean;
    zoomed: Zoomed;
    mostZoom: number;
  }

  let { names, edges, importance, colorOf, lasso, zoomed = $bindable(), mostZoom }: Props = $props();
  const MARGIN = 28;
  const MAX_LABELS = 40;
  const MAX_WIDE_LINKS = 2000;
  /** Of a hover or a click, in pixels. It spans a step of the arrow keys. */
  const REACH = 14;
  const plot = getPlot();

  /** The picture holds still under a dragged node. */
  let drag = $state.raw<{ node: number; fit: Fit; from: Point; moved: boolean } | null>(null);

  interface Fit extends Point {
    scale: number;
  }

  const nodes = $derived(layout.frame > 0 && layout.nodes.length === names.length ? [...layout.nodes] : []);

  /** The layout's centre, and the scale at which all of it is in the frame. */
  const fit: Fit = $derived.by(() => {
    if (drag) return drag.fit;
    const [[left = 0, right = 0], [top = 0, bottom = 0]] = [
      extent(nodes, ({ x }) => x),
      extent(nodes, ({ y }) => y),
    ];
    const scale = Math.min(
      (plot.width - 2 * MARGIN) / (right - left),
      (plot.height - 2 * MARGIN) / (bottom - top),
      3,
    );
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  });
  const scale = $derived(fit.scale * zoomed.k);
  const origin = $derived({
    x: plot.width * (zoomed.x + zoomed.k / 2) - fit.x * scale,
    y: plot.height * (zoomed.y + zoomed.k / 2) - fit.y * scale,
  });
  const places = $derived(nodes.map(({ x, y }) => ({ x: origin.x + x * scale, y: origin.y + y * scale })));
  const radius = $derived(Math.max(Math.min(5.5 * scale, 7), 2.5));

  function nodeNear(at: Point, reach = radius + 4): number | undefined {
    const gap = (node: number): number => Math.hypot(places[node].x - at.x, places[node].y - at.y);
    return least(
      range(places.length).filter((node) => gap(node) < reach),
      gap,
    );
  }

  /** Takes a place in the axes' units, as the frame gives it. */
  export const nodeAt = ({ x, y }: Point): number | undefined =>
    nodeNear({ x: plot.x(x), y: plot.y(y) }, REACH);

  const links = $derived(group(edges, ({ correlation }) => Math.round(10 * correlation) / 10));
  const looks = $derived(
    names.map((name, node) => ({
      color: colorOf(importance[node]),
      ticked: selection.isTicked(name),
      highlighted: selection.isHighlighted(name),
    })),
  );

  function paint(context: CanvasRenderingContext2D): void {
    if (places.length === 0) return;
    paintLinks(context, links, places, layout.moving || edges.length > MAX_WIDE_LINKS);
    paintNodes(context, looks, places, radius, (node) => !onPaper() && nodes[node].fx !== undefined);
  }

  const byPriority = $derived.by(() => {
    const priority = names.map(
      (name, node) =>
        4 * Number(selection.isHighlighted(name)) + 2 * Number(selection.isTicked(name)) + importance[node],
    );
    return range(names.length).sort((a, b) => priority[b] - priority[a]);
  });
  /** The highlighted and the best nodes in view. In a crowd they are spaced out, so that labels do not bury a cluster. */
  const labels = $derived.by(() => {
    const inView = (places.length > 0 ? byPriority : [])
      .map((node) => ({ name: names[node], ...places[node], angle: 0 }))
      .filter(({ x, y }) => x > 0 && y > 0 && x < plot.width && y < plot.height);
    if (inView.length <= MAX_LABELS) return inView;
    const spaced: typeof inView = [];
    for (const label of inView) {
      const clear = spaced.every(({ x, y }) => Math.abs(x - label.x) > 120 || Math.abs(y - label.y) > 40);
      if (clear || selection.isHighlighted(label.name)) spaced.push(label);
      if (spaced.length === MAX_LABELS) break;
    }
    return spaced;
  });

  function inLayout(event: MouseEvent): Point {
    const { x, y } = plot.locate(event);
    return { x: (x - origin.x) / scale, y: (y - origin.y) / scale };
  }

  function grab(event: PointerEvent): void {
    const from = plot.locate(event);
    const node = nodeNear(from);
    if (node === undefined || lasso || event.button !== 0) return;
    (event.target as Element).setPointerCapture(event.pointerId);
    drag = { node, fit, from, moved: false };
  }

  function move(event: PointerEvent): void {
    const { x, y } = plot.locate(event);
    if (!drag || (!drag.moved && Math.hypot(x - drag.from.x, y - drag.from.y) < 4)) return;
    drag.moved = true;
    layout.hold(nodes[drag.node], inLayout(event));
  }

  function drop(event: PointerEvent): unknown {
    const pinning = drag?.moved && setPins([{ name: names[drag.node], ...inLayout(event) }], true);
    drag = null;
    return pinning;
  }

  function free(event: MouseEvent): unknown {
    const node = nodeNear(plot.locate(event));
    return node !== undefined && setPins([nodes[node]], false);
  }
</script>

<CanvasLayer draw={paint} draft={layout.moving} />
<Labels {labels} distances={[radius + 2]} />
<g role="presentation" onpointerdown={grab} onpointermove={move} onpointerup={drop} ondblclick={free}>
  <Zoom bind:zoomed most={mostZoom} pans={() => drag === null} />
</g>
<Lasso
  drags={lasso}
  onlasso={(encloses, event) =>
    selection.highlight(
      names.filter((_, node) => encloses(places[node])),
      event,
    )}
/>

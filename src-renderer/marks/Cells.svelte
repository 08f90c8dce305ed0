<script lang="ts" module>
  import type { Range } from './plot.ts';

  export interface Cell {
    x: Range;
    y: Range;
    color: string;
    /** Shown if the widest of all would fit, so that a minus sign does not hide some numbers only. */
    text?: string;
  }
</script>

<script lang="ts">
  import { max } from 'd3';
  import { getPlot, pixel, type Scale } from './plot.ts';
  import { textWidth } from './text.ts';

  /** Rectangles: a heat map's cells, or bars. Thousands belong on a `CanvasLayer`. */
  const { cells }: { cells: readonly Cell[] } = $props();
  const plot = getPlot();
  const widestText = $derived(max(cells, ({ text }) => (text ? textWidth(text) : 0)) ?? 0);

  function span(scale: Scale, range: Range): [start: number, length: number] {
    const [from, to] = range.map((value) => pixel(scale, value));
    return [Math.min(from, to), Math.abs(to - from)];
  }
</script>

{#each cells as cell, index (index)}
  {const [x, width] = $derived(span(plot.x, cell.x))}
  {const [y, height] = $derived(span(plot.y, cell.y))}
  <rect {x} {y} {width} {height} fill={cell.color} shape-rendering="crispEdges" />
  {#if cell.text && height >= 13 && widestText + 4 <= width}
    <text x={x + width / 2} y={y + height / 2 + 4} text-anchor="middle" fill="var(--text)">{cell.text}</text>
  {/if}
{/each}

<script lang="ts">
  import { getPlot, pixel } from './plot.ts';
  import Text from './Text.svelte';
  import { LINE_HEIGHT, textWidth } from './text.ts';

  interface Props {
    /** Give one of these two. */
    x?: number;
    y?: number;
    label?: string;
    /** Moves a vertical rule's label down by this many lines, clear of another's. */
    line?: number;
    color?: string;
    solid?: boolean;
  }

  const { x, y = 0, label, line = 0, color = 'var(--muted)', solid = false }: Props = $props();
  const plot = getPlot();
  const at = $derived(Math.round(x === undefined ? pixel(plot.y, y) : pixel(plot.x, x)));

  function labelPlace(width: number): { x: number; y: number } {
    if (x === undefined) return { x: plot.width - 12 - width, y: at < 28 ? at + 13 : at - 5 };
    return { x: at + width + 16 > plot.width ? at - 6 - width : at + 6, y: 22 + line * LINE_HEIGHT };
  }
</script>

<path
  d={x === undefined ? `M0,${at}h${plot.width}` : `M${at},0v${plot.height}`}
  stroke={color}
  stroke-dasharray={solid ? undefined : '3 3'}
/>
{#if label}
  {const width = $derived(textWidth(label))}
  {const { x, y } = $derived(labelPlace(width))}
  <rect
    x={x - 2}
    y={y - 11}
    width={width + 4}
    height={LINE_HEIGHT}
    rx="2"
    fill="var(--surface)"
    opacity="0.85"
  />
  <Text text={label} {x} {y} fill={color} />
{/if}

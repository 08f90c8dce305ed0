<script lang="ts">
  import Hatch from './Hatch.svelte';
  import { getPlot, pixel } from './plot.ts';

  interface Props {
    /** One more than the values. */
    edges: readonly number[];
    values: readonly number[];
    /** The top of the histogram below, in a stack. */
    base?: readonly number[];
    color: string;
    fill?: 'none' | 'filled' | 'solid' | 'hatched';
    dashed?: boolean;
  }

  const { edges, values, base, color, fill = 'none', dashed = false }: Props = $props();
  const plot = getPlot();

  const corners = (heights: readonly number[]): string[] =>
    heights.flatMap((value, bin) =>
      [edges[bin], edges[bin + 1]].map((edge) => `${pixel(plot.x, edge)},${pixel(plot.y, value)}`),
    );

  const top = $derived(corners(values));
  const floor = $derived(corners(base ?? values.map(() => 0)));
  const outline = $derived(`M${[...top, ...floor.toReversed()].join('L')}Z`);
</script>

{#if values.length > 0}
  {#if fill === 'hatched'}
    <Hatch {outline} width={plot.width} height={plot.height} {color} />
  {:else if fill !== 'none'}
    <path d={outline} fill={color} fill-opacity={fill === 'solid' ? 0.85 : 0.35} />
  {/if}
  <path
    d="M{[floor[0], ...top, floor.at(-1)].join('L')}"
    fill="none"
    stroke={color}
    stroke-width="1.25"
    stroke-dasharray={dashed ? '4 3' : undefined}
  />
{/if}

<script lang="ts">
  import Points from '../marks/Points.svelte';
  import Steps from '../marks/Steps.svelte';
  import { binPoints } from './bins.ts';
  import type { Series } from './series.ts';

  const { edges, series }: { edges: number[]; series: Series[] } = $props();
</script>

{#each series as heights, index (index)}
  {const { values, base, color, mark } = $derived(heights)}
  {#if mark === 'point'}
    <Points points={binPoints(edges, heights)} {color} />
  {:else if base}
    {const tops = $derived(values.map((value, bin) => value + base[bin]))}
    <Steps {edges} values={tops} {base} {color} fill={mark === 'hatched' ? mark : 'filled'} />
  {:else}
    <Steps
      {edges}
      {values}
      {color}
      fill={mark === 'filled' || mark === 'hatched' ? mark : 'none'}
      dashed={mark === 'dashed'}
    />
    <Points points={binPoints(edges, heights)} {color} radius={0} />
  {/if}
{/each}

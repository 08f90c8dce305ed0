<script lang="ts">
  import Hatch from './Hatch.svelte';
  import { LABEL_GAP, type PlacedEntry, SWATCH_WIDTH } from './layout.ts';
  import Text from './Text.svelte';

  const { entries }: { entries: PlacedEntry[] } = $props();
  const box = `M0,0h${SWATCH_WIDTH}v10H0Z`;
</script>

{#each entries as { label, color, mark, x, y }, index (index)}
  <g transform="translate({x},{y - 5})">
    {#if mark === 'filled' || mark === 'hatched'}
      {#if mark === 'hatched'}<Hatch outline={box} width={SWATCH_WIDTH} height={10} {color} />{/if}
      <path d={box} fill={mark === 'filled' ? color : 'none'} fill-opacity="0.35" stroke={color} />
    {:else if mark === 'point' || mark === 'ring'}
      <circle cx={SWATCH_WIDTH / 2} cy="5" r="2.5" fill={mark === 'ring' ? 'none' : color} stroke={color} />
    {:else}
      <path
        d="M0,5h{SWATCH_WIDTH}"
        stroke={color}
        stroke-width="2"
        stroke-dasharray={mark === 'dashed' ? '4 2' : undefined}
      />
    {/if}
    <Text text={label} x={SWATCH_WIDTH + LABEL_GAP} y={9} fill="var(--text)" />
  </g>
{/each}

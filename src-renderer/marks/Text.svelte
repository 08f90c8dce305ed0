<script lang="ts">
  import type { SVGAttributes } from 'svelte/elements';
  import { placedRuns, TEXT_SIZE, textWidth } from './text.ts';

  interface Props extends SVGAttributes<SVGTextElement> {
    /** With scripts and Greek as ROOT or LaTeX spells them. */
    text: string;
    x?: number;
    y?: number;
    size?: number;
    anchor?: 'start' | 'middle' | 'end';
  }

  const { text, x = 0, y = 0, size = TEXT_SIZE, anchor = 'start', ...rest }: Props = $props();
  const SHARES = { start: 0, middle: 0.5, end: 1 };
  const runs = $derived(placedRuns(text));
</script>

{#if runs.length === 1 && runs[0].scale === 1}
  <text {x} {y} text-anchor={anchor} style:font-size="{size}px" {...rest}>{runs[0].text}</text>
{:else}
  {const start = $derived(x - SHARES[anchor] * textWidth(text, size))}
  <!-- Each run has its own place, which every reader of SVG and PDF then agrees on. -->
  <text text-anchor="start" style:font-kerning="none" {...rest}>
    {#each runs as run, at (at)}
      <tspan x={start + run.x * size} y={y + run.y * size} style:font-size="{size * run.scale}px">
        {run.text.replaceAll(' ', '\u00a0')}
      </tspan>
    {/each}
  </text>
{/if}

<script lang="ts">
  import Swatch from '../controls/Swatch.svelte';
  import type { Point, Readout } from './plot.ts';

  /** `near` is in the window's pixels. */
  const { readout, near }: { readout: Readout; near: Point } = $props();
  const GAP = 14;
  let width = $state(0);
  let height = $state(0);

  const beside = (at: number, size: number, limit: number): number =>
    at + GAP + size > limit ? Math.max(at - GAP - size, 0) : at + GAP;
</script>

<div
  role="tooltip"
  style:left="{beside(near.x, width, innerWidth)}px"
  style:top="{beside(near.y, height, innerHeight)}px"
  bind:offsetWidth={width}
  bind:offsetHeight={height}
>
  {#if readout.title}<strong>{readout.title}</strong>{/if}
  {#each readout.rows as { label, value, color }, index (index)}
    <p class="row">
      {#if color}<Swatch {color} />{/if}
      <span class="muted">{label}</span>
      <span class="number">{value}</span>
    </p>
  {/each}
</div>

<style>
  div {
    position: fixed;
    z-index: 10;
    padding: 6px 8px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    font-size: var(--small);
    line-height: 18px;
    white-space: nowrap;
    pointer-events: none;
  }

  .number {
    margin-left: auto;
    padding-left: 8px;
  }
</style>

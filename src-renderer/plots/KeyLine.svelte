<script lang="ts">
  import { cutShort, LABEL_GAP, placeLegend, SWATCH_WIDTH } from '../marks/layout.ts';
  import Legend from '../marks/Legend.svelte';
  import type { LegendEntry } from '../marks/plot.ts';
  import { textWidth } from '../marks/text.ts';

  /** One legend for several frames. Unless told otherwise it is saved with them. */
  const { entries, saved = true }: { entries: LegendEntry[]; saved?: boolean } = $props();
  const MAX_WIDTH = 680;
  const placed = $derived(cutShort(placeLegend(entries, MAX_WIDTH), 1));
  const last = $derived(placed.at(-1));
  const width = $derived(last ? last.x + SWATCH_WIDTH + LABEL_GAP + textWidth(last.label) + 4 : 0);
</script>

<svg data-plot={saved || undefined} {width} height="17">
  <g transform="translate(1.5,0.5)"><Legend entries={placed} /></g>
</svg>

<style>
  svg {
    flex: none;
  }
</style>

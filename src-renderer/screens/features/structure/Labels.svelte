<script lang="ts">
  import { columnNamer } from '../../../marks/paper.svelte.ts';
  import { getPlot } from '../../../marks/plot.ts';
  import Text from '../../../marks/Text.svelte';
  import { LINE_HEIGHT } from '../../../marks/text.ts';
  import { type Label, type PlacedLabel, placeLabels } from '../marks.ts';
  import { selection } from '../workbench.svelte.ts';

  /** Names of features that never overlap. The first have the first choice, and one set far from its point gets a line to it. */
  const { labels, distances }: { labels: Label[]; distances: number[] } = $props();
  const plot = getPlot();
  const nameOf = columnNamer();
  const placed = $derived(placeLabels(labels, plot, distances, nameOf));

  function leader({ label, x, y, width }: PlacedLabel): string {
    const end = [Math.max(x, Math.min(label.x, x + width)), Math.max(y, Math.min(label.y, y + LINE_HEIGHT))];
    return Math.hypot(end[0] - label.x, end[1] - label.y) > distances[0] + 2
      ? `M${label.x},${label.y}L${end}`
      : '';
  }
</script>

<g pointer-events="none">
  <path d={placed.map(leader).join('')} stroke="var(--faint)" stroke-dasharray="1 2" />
  {#each placed as { label: { name }, text, x, y, width } (name)}
    <rect {x} {y} {width} height={LINE_HEIGHT} rx="3" fill="var(--surface)" opacity="0.75" />
    <Text
      {text}
      x={x + 2}
      y={y + 11}
      fill={selection.isHighlighted(name) ? 'var(--warning)' : 'var(--text)'}
    />
  {/each}
</g>

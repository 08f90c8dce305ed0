<script lang="ts">
  import type { Snippet } from 'svelte';
  import { categoryAxis, paddedRange } from '../marks/axes.ts';
  import Cells from '../marks/Cells.svelte';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Point, Readout } from '../marks/plot.ts';
  import Rule from '../marks/Rule.svelte';
  import { formatNumber } from '../theme/format.ts';

  interface Props {
    title: string;
    note?: string;
    /** What the bars measure. */
    label: string;
    /** The most important first. All are in the CSV, though only the first are drawn. */
    bars: { name: string; value: number; color: string }[];
    controls?: Snippet;
  }

  const { title, note, label, bars, controls }: Props = $props();
  const MOST_BARS = 30;
  const drawn = $derived(bars.slice(0, MOST_BARS));

  function hover({ y }: Point): Readout | null {
    const bar = drawn[Math.round(y)];
    return bar ? { title: bar.name, rows: [{ label, value: formatNumber(bar.value) }] } : null;
  }
</script>

<Figure
  {title}
  note={bars.length > MOST_BARS ? `The first ${MOST_BARS} of ${bars.length}` : note}
  {controls}
  table={() => [['name', label], ...bars.map(({ name, value }) => [name, value])]}
>
  <Frame
    label={title}
    x={{ label, domain: paddedRange([0, ...drawn.map(({ value }) => value)]) }}
    y={categoryAxis(
      drawn.map(({ name }) => name),
      true,
    )}
    height={Math.max(drawn.length * 17, 72) + 48}
    {hover}
  >
    <Cells
      cells={drawn.map(({ value, color }, at) => ({ x: [0, value], y: [at - 0.32, at + 0.32], color }))}
    />
    <Rule x={0} solid />
  </Frame>
</Figure>

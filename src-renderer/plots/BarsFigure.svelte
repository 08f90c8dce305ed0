<script lang="ts">
  import type { Snippet } from 'svelte';
  import { categoryAxis, paddedRange } from '../marks/axes.ts';
  import Cells from '../marks/Cells.svelte';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Point, Readout } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import Rule from '../marks/Rule.svelte';
  import { formatEstimate } from '../theme/format.ts';

  interface Props {
    title: string;
    note?: string;
    /** What the bars measure. */
    label: string;
    /** The most important first. All are in the CSV, though only the first are drawn. */
    bars: { name: string; value: number; error?: number; color: string }[];
    onpick?(index: number, event: MouseEvent | KeyboardEvent): unknown;
    controls?: Snippet;
    /** Marks behind the bars. */
    children?: Snippet;
  }

  const { title, note, label, bars, onpick, controls, children }: Props = $props();
  const MAX_BARS = 30;
  const drawn = $derived(bars.slice(0, MAX_BARS));

  function hover({ y }: Point): Readout | null {
    const bar = drawn[Math.round(y)];
    return bar
      ? { title: bar.name, rows: [{ label, value: formatEstimate(bar.value, bar.error ?? 0) }] }
      : null;
  }
</script>

<Figure
  {title}
  note={bars.length > MAX_BARS ? `The first ${MAX_BARS} of ${bars.length}` : note}
  {controls}
  table={() => [['name', label, 'error'], ...bars.map(({ name, value, error }) => [name, value, error])]}
>
  <Frame
    label={title}
    x={{
      label,
      domain: paddedRange([0, ...drawn.flatMap(({ value, error = 0 }) => [value - error, value + error])]),
    }}
    y={categoryAxis(
      drawn.map(({ name }) => name),
      true,
    )}
    height={Math.max(drawn.length * 17, 72) + 48}
    {hover}
    onpick={onpick && (({ y }, event) => drawn[Math.round(y)] && onpick(Math.round(y), event))}
  >
    {@render children?.()}
    <Cells
      cells={drawn.map(({ value, color }, at) => ({ x: [0, value], y: [at - 0.32, at + 0.32], color }))}
    />
    <Points
      points={drawn.map(({ value, error }, y) => ({ x: value, y, xError: error }))}
      color="var(--text)"
      radius={0}
    />
    <Rule x={0} solid />
  </Frame>
</Figure>

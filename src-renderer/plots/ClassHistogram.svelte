<script lang="ts">
  import type { ClassHistogram } from '../../src-main/contract/histogram.ts';
  import { heightRange } from '../marks/axes.ts';
  import Frame from '../marks/Frame.svelte';
  import { edgesOf, tipsOf } from './bins.ts';
  import GroupSteps from './GroupSteps.svelte';
  import { countsWholeNumbers, readoutOf, shapesOf } from './series.ts';

  interface Props {
    histogram: ClassHistogram;
    /** The variable's name. */
    label: string;
    /** For a grid of many: no titles, legend or vertical labels. */
    compact?: boolean;
    height: number;
  }

  /** The shape of each class, summing to one. */
  const { histogram, label, compact = false, height }: Props = $props();
  const edges = $derived(edgesOf(histogram));
  const series = $derived(shapesOf(histogram));
</script>

<Frame
  label="{label} for signal and background"
  x={{
    domain: [histogram.low, histogram.high],
    integer: countsWholeNumbers(edges),
    label: compact ? undefined : label,
  }}
  y={{
    domain: heightRange(series.flatMap(tipsOf)),
    unlabelled: compact,
    label: compact ? undefined : 'Fraction of events',
  }}
  legend={compact ? [] : series}
  {height}
  hover={(at) => readoutOf(edges, series, at.x)}
>
  <GroupSteps {edges} {series} />
</Frame>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ClassHistogram } from '../../src-main/contract/histogram.ts';
  import { heightRange } from '../marks/axes.ts';
  import Frame from '../marks/Frame.svelte';
  import Points from '../marks/Points.svelte';
  import Steps from '../marks/Steps.svelte';
  import { BACKGROUND, SIGNAL } from '../theme/colors.ts';
  import { binPoints, edgesOf, heightsOf, tipsOf } from './bins.ts';
  import { readoutOf } from './series.ts';

  interface Props {
    histogram: ClassHistogram;
    /** The variable's name. */
    label: string;
    /** Each class sums to one. */
    normalised?: boolean;
    log?: boolean;
    /** For a grid of many: no titles, legend or vertical labels. */
    compact?: boolean;
    height?: number;
    /** Further marks, such as a `Brush`. */
    children?: Snippet;
  }

  const {
    histogram,
    label,
    normalised = true,
    log = false,
    compact = false,
    height,
    children,
  }: Props = $props();

  const edges = $derived(edgesOf(histogram));
  const classes = $derived([
    { label: 'Signal', color: SIGNAL, mark: 'filled' as const, ...heightsOf(histogram.signal, normalised) },
    {
      label: 'Background',
      color: BACKGROUND,
      mark: 'hatched' as const,
      ...heightsOf(histogram.background, normalised),
    },
  ]);
</script>

<Frame
  label="{label} for signal and background"
  x={{ domain: [histogram.low, histogram.high], label: compact ? undefined : label }}
  y={{
    domain: heightRange(classes.flatMap(tipsOf), log),
    log,
    unlabelled: compact,
    label: compact ? undefined : normalised ? 'Fraction of events' : 'Events',
  }}
  legend={compact ? [] : classes}
  {height}
  hover={(at) => readoutOf(edges, classes, at.x)}
>
  {#each classes as heights (heights.label)}
    <Steps {edges} values={heights.values} color={heights.color} fill={heights.mark} />
    <Points points={binPoints(edges, heights)} color={heights.color} radius={0} />
  {/each}
  {@render children?.()}
</Frame>

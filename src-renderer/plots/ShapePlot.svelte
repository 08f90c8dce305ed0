<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import type { ColumnHistogram } from '../../src-main/contract/data/views.ts';
  import { heightRange } from '../marks/axes.ts';
  import Frame from '../marks/Frame.svelte';
  import type { Axis } from '../marks/plot.ts';
  import { edgesOf, tipsOf } from './bins.ts';
  import GroupSteps from './GroupSteps.svelte';
  import { countsWholeNumbers, readoutOf, shapesOf } from './series.ts';

  interface Props extends Pick<
    ComponentProps<typeof Frame>,
    'label' | 'height' | 'leastHeight' | 'left' | 'onpick'
  > {
    histogram: ColumnHistogram;
    x?: Partial<Axis>;
    log?: boolean;
  }

  /** A small histogram of each group's shape, with no vertical scale. */
  const { histogram, x, log = false, ...frame }: Props = $props();
  const edges = $derived(edgesOf(histogram));
  const series = $derived(shapesOf(histogram));
</script>

<Frame
  x={{ domain: [histogram.low, histogram.high], integer: countsWholeNumbers(edges), ...x }}
  y={{ domain: heightRange(series.flatMap(tipsOf), log), log, unlabelled: true }}
  hover={(at) => readoutOf(edges, series, at.x)}
  {...frame}
>
  <GroupSteps {edges} {series} />
</Frame>

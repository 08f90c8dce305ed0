<script lang="ts">
  import type { Snippet } from 'svelte';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import { heightRange } from '../marks/axes.ts';
  import type { Axis } from '../marks/plot.ts';
  import GroupSteps from './GroupSteps.svelte';
  import { binTable, equalEdges, tipsOf } from './bins.ts';
  import { readoutOf, type Series } from './series.ts';

  interface Props {
    title: string;
    note?: string;
    x: Axis;
    /** Each sums to one over equal bins of the axis. */
    series: Series[];
    controls?: Snippet;
  }

  const { title, note, x, series, controls }: Props = $props();
  let log = $state(false);
  const edges = $derived(equalEdges(...x.domain, series[0]?.values.length ?? 1));
</script>

<Figure
  {title}
  {note}
  {controls}
  grow
  table={() =>
    binTable(
      edges,
      series.map((own) => [own.label, own]),
    )}
  bind:log
>
  <Frame
    label={title}
    {x}
    y={{ domain: heightRange(series.flatMap(tipsOf), log), log, label: 'Fraction of events' }}
    legend={series}
    hover={(at) => readoutOf(edges, series, at.x)}
  >
    <GroupSteps {edges} {series} />
  </Frame>
</Figure>

<script lang="ts">
  import type { Interval } from '../../src-main/contract/mass-window.ts';
  import { heightRange } from '../marks/axes.ts';
  import Band from '../marks/Band.svelte';
  import Brush from '../marks/Brush.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { LegendEntry, Range } from '../marks/plot.ts';
  import { BACKGROUND, SIGNAL } from '../theme/colors.ts';
  import { draggedInterval, tipsOf } from './bins.ts';
  import GroupSteps from './GroupSteps.svelte';
  import { readoutOf, type Series } from './series.ts';

  interface Props {
    edges: number[];
    series: Series[];
    xLabel: string;
    yLabel?: string;
    log?: boolean;
    window?: Interval | null;
    sidebands?: Interval[];
    /** It is given a range within the axis, with round ends. */
    onmark?(interval: Interval): unknown;
  }

  /** Histograms of a mass under its signal window and sidebands. It goes in a `Figure`. */
  const {
    edges,
    series,
    xLabel,
    yLabel = 'Events',
    log = false,
    window,
    sidebands = [],
    onmark,
  }: Props = $props();
  const OPACITY = 0.14;

  const domain: Range = $derived([edges[0], edges[edges.length - 1]]);
  const heights = $derived(heightRange(series.flatMap(tipsOf), log));
  const regions = $derived(
    [
      { label: 'Signal window', color: SIGNAL, intervals: window ? [window] : [] },
      { label: 'Sidebands', color: BACKGROUND, intervals: sidebands },
    ].filter(({ intervals }) => intervals.length > 0),
  );
  const keys = $derived(regions.map(({ label, color }): LegendEntry => ({ label, color, mark: 'filled' })));
</script>

<Frame
  label={xLabel}
  x={{ domain, label: xLabel }}
  y={{ domain: heights, log, label: yLabel }}
  legend={[...series, ...keys]}
  hover={({ x }) => readoutOf(edges, series, x)}
>
  {#each regions as { label, color, intervals } (label)}
    {#each intervals as interval, index (index)}
      <Band
        slices={interval.map((at) => ({ at, low: heights[0], high: heights[1] }))}
        {color}
        opacity={OPACITY}
      />
    {/each}
  {/each}
  <GroupSteps {edges} {series} />
  {#if onmark}<Brush onbrush={(dragged) => onmark(draggedInterval(dragged, domain))} />{/if}
</Frame>

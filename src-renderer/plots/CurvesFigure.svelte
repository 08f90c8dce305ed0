<script lang="ts">
  import type { Snippet } from 'svelte';
  import { paddedRange } from '../marks/axes.ts';
  import Band from '../marks/Band.svelte';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import Line from '../marks/Line.svelte';
  import type { Axis, LegendEntry, Point } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import { type Curve, curvesTable, heightsOfCurves, placesOfCurves, readCurves } from './curves.ts';

  interface Props {
    title: string;
    note?: string;
    tip?: string;
    curves: Curve[];
    /** An axis without a domain fits the curves. */
    x: Partial<Axis>;
    y: Partial<Axis>;
    /** Bind it to offer a log scale, and use it in an axis. */
    log?: boolean;
    /** Further entries for the legend. */
    key?: LegendEntry[];
    controls?: Snippet;
    onpick?(at: Point): unknown;
    /** Further marks, under and over the curves. */
    behind?: Snippet;
    children?: Snippet;
  }

  let {
    title,
    note,
    tip,
    curves,
    x,
    y,
    log = $bindable(),
    key = [],
    controls,
    onpick,
    behind,
    children,
  }: Props = $props();

  const fitted = (axis: Partial<Axis>, values: number[]): Axis => ({
    ...axis,
    domain: axis.domain ?? paddedRange(values, { log: axis.log }),
  });
  const xAxis = $derived(fitted(x, placesOfCurves(curves)));
  const yAxis = $derived(fitted(y, heightsOfCurves(curves)));
</script>

<Figure {title} {note} {tip} {controls} grow table={() => curvesTable(curves, xAxis, yAxis)} bind:log>
  <Frame
    label={title}
    x={xAxis}
    y={yAxis}
    legend={[...curves.filter(({ unlisted }) => !unlisted), ...key]}
    hover={(at, plot) => readCurves(curves, xAxis, at, plot)}
    {onpick}
  >
    {@render behind?.()}
    {#each curves as { points, color, mark }, index (index)}
      {#if mark === 'point' || mark === 'ring'}
        <Points {points} {color} hollow={mark === 'ring'} />
      {:else}
        {#if points.some(({ error }) => error)}
          <Band
            slices={points.map(({ x, y, error = 0 }) => ({ at: x, low: y - error, high: y + error }))}
            {color}
          />
        {/if}
        <Line {points} {color} dashed={mark === 'dashed'} />
        {#if points.length <= 12}<Points points={points.map(({ x, y }) => ({ x, y }))} {color} />{/if}
      {/if}
    {/each}
    {@render children?.()}
  </Frame>
</Figure>

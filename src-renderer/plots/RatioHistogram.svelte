<script lang="ts">
  import { range } from 'd3';
  import type { Snippet } from 'svelte';
  import { heightRange } from '../marks/axes.ts';
  import Band from '../marks/Band.svelte';
  import Brush from '../marks/Brush.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Point, Range, Readout } from '../marks/plot.ts';
  import { binAt, binPoints, type Heights, tipsOf } from './bins.ts';
  import type { Comparison } from './comparisons.ts';
  import GroupSteps from './GroupSteps.svelte';
  import RatioFrame from './RatioFrame.svelte';
  import { countsWholeNumbers, readoutOf } from './series.ts';

  interface Props {
    edges: number[];
    comparison: Comparison;
    xLabel: string;
    yLabel: string;
    log: boolean;
    errorLabel?: string;
    /** Draws every bin equally wide, with its edges named on the axis. */
    evenly?: boolean;
    onbrush?(range: Range): unknown;
    /** Further marks in the upper frame. */
    children?: Snippet;
  }

  const {
    edges: given,
    comparison,
    xLabel,
    yLabel,
    log,
    errorLabel = 'Stat. error',
    evenly,
    onbrush,
    children,
  }: Props = $props();
  const LEFT = 68;

  const errorKey = $derived({ label: errorLabel, color: 'var(--muted)', mark: 'filled' } as const);
  const edges = $derived(evenly ? range(given.length) : given);
  const categories = $derived(evenly ? given.map(String) : undefined);

  const { series, total, ratio } = $derived(comparison);
  const domain: Range = $derived([edges[0], edges[edges.length - 1]]);
  const integer = $derived(countsWholeNumbers(edges));
  const tips = $derived([...series, ...(total ? [total] : [])].flatMap(tipsOf));

  const errorBand = ({ values, errors }: Heights): { at: number; low: number; high: number }[] =>
    values.flatMap((value, bin) =>
      [edges[bin], edges[bin + 1]].map((at) => ({ at, low: value - errors[bin], high: value + errors[bin] })),
    );

  function hover({ x }: Point): Readout {
    const bin = binAt(edges, x);
    const readout = readoutOf(given, [...series, ...(ratio ? [ratio] : [])], given[bin]);
    return { ...readout, at: { x: (edges[bin] + edges[bin + 1]) / 2 } };
  }
</script>

<div class="panels stack grow">
  <Frame
    label={xLabel}
    x={{ domain, integer, categories, label: ratio ? undefined : xLabel, unlabelled: ratio !== null }}
    y={{ domain: heightRange(tips, log), log, label: yLabel }}
    legend={total ? [...series, errorKey] : series}
    left={LEFT}
    {hover}
  >
    {#if total}<Band slices={errorBand(total)} color="var(--muted)" opacity={0.35} />{/if}
    <GroupSteps {edges} {series} />
    {@render children?.()}
    {#if onbrush}<Brush {onbrush} />{/if}
  </Frame>
  {#if ratio}
    <RatioFrame
      label="{ratio.label} against {xLabel}"
      title={ratio.label}
      x={{ domain, integer, categories, label: xLabel }}
      curves={[{ points: binPoints(edges, ratio), color: ratio.color }]}
      aroundOne={ratio.aroundOne}
      height={150}
      left={LEFT}
      {hover}
    >
      {#if ratio.band}<Band slices={errorBand(ratio.band)} color="var(--muted)" />{/if}
      {#if onbrush}<Brush {onbrush} />{/if}
    </RatioFrame>
  {/if}
</div>

<style>
  .panels {
    gap: 0;
  }
</style>

<script lang="ts" module>
  import type { Sums } from '../../src-main/contract/histogram.ts';

  /** Two histograms that should agree: the reference as steps, and the other as points. */
  export interface ShapePair {
    color: string;
    fill: 'filled' | 'hatched';
    reference: { label: string; sums: Sums };
    other?: { label: string; sums: Sums; color?: string };
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { heightRange } from '../marks/axes.ts';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Axis, Point } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import Steps from '../marks/Steps.svelte';
  import { binPoints, binTable, equalEdges, heightsOf, ratioOf, tipsOf } from './bins.ts';
  import { readCurves } from './curves.ts';
  import RatioFrame from './RatioFrame.svelte';
  import { readoutOf } from './series.ts';

  interface Props {
    title: string;
    note?: string;
    tip?: string;
    onpick?(at: Point): unknown;
    /** Its domain is the range of the equal bins. */
    x: Axis;
    pairs: ShapePair[];
    controls?: Snippet;
    children?: Snippet;
  }

  const { title, note, tip, onpick, x, pairs, controls, children }: Props = $props();
  const LEFT = 56;
  let log = $state(false);

  const edges = $derived(equalEdges(...x.domain, pairs[0].reference.sums.weight.length));
  const drawn = $derived(
    pairs.map(({ color, fill, reference, other }) => ({
      steps: { label: reference.label, color, mark: fill, ...heightsOf(reference.sums, true) },
      dots: other && { color, ...other, mark: 'point' as const, ...heightsOf(other.sums, true) },
    })),
  );
  const series = $derived(drawn.flatMap(({ steps, dots }) => (dots ? [steps, dots] : [steps])));
  const ratios = $derived(
    drawn.flatMap(({ steps, dots }) =>
      dots
        ? [
            {
              ...dots,
              label: `${dots.label} / ${steps.label}`,
              points: binPoints(edges, ratioOf(dots, steps)),
            },
          ]
        : [],
    ),
  );
</script>

<Figure
  {title}
  {note}
  {tip}
  {controls}
  grow
  table={() =>
    binTable(
      edges,
      series.map((heights) => [heights.label, heights]),
    )}
  bind:log
>
  <Frame
    label={title}
    x={ratios.length > 0 ? { domain: x.domain, unlabelled: true } : x}
    y={{ label: 'Fraction of events', log, domain: heightRange(series.flatMap(tipsOf), log) }}
    left={LEFT}
    legend={series}
    hover={(at) => readoutOf(edges, series, at.x)}
    {onpick}
  >
    {#each drawn as { steps }, index (index)}
      <Steps {edges} values={steps.values} color={steps.color} fill={steps.mark} />
    {/each}
    {#each drawn as { steps, dots }, index (index)}
      <Points points={binPoints(edges, dots ?? steps)} color={(dots ?? steps).color} radius={dots ? 2 : 0} />
    {/each}
    {@render children?.()}
  </Frame>
  {#if ratios.length > 0}<RatioFrame
      label="{title}: ratio"
      {x}
      left={LEFT}
      height={116}
      curves={ratios}
      hover={(at, plot) => readCurves(ratios, x, at, plot)}
    />{/if}
</Figure>

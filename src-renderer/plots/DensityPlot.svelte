<script lang="ts">
  import { max } from 'd3';
  import type { Density } from '../../src-main/contract/data/views.ts';
  import CanvasLayer from '../marks/CanvasLayer.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Plot, Point, Readout } from '../marks/plot.ts';
  import { formatNumber } from '../theme/format.ts';
  import { binAt, binTitle } from './bins.ts';
  import { axisEdges, sharesOf } from './density.ts';
  import { GROUP_LOOKS } from './groups.ts';

  interface Props {
    density: Density;
    xLabel: string;
    yLabel: string;
    log?: boolean;
    height?: number;
  }

  const { density, xLabel, yLabel, log = false, height }: Props = $props();
  const LOG_DECADES = 3;

  const xs = $derived(axisEdges(density.x));
  const ys = $derived(axisEdges(density.y));
  const panels = $derived(
    sharesOf(density).map(({ group, shares }) => ({ ...GROUP_LOOKS[group], shares, peak: max(shares) ?? 0 })),
  );
  const percent = (share: number): string => `${formatNumber(100 * share, 2)}%`;

  function paint(
    context: CanvasRenderingContext2D,
    plot: Plot,
    { shares, peak, color }: (typeof panels)[0],
  ): void {
    // On whole pixels, or neighbouring cells would show a seam.
    const lefts = xs.map((edge) => Math.round(plot.x(edge)));
    const bottoms = ys.map((edge) => Math.round(plot.y(edge)));
    context.fillStyle = color;
    shares.forEach((share, cell) => {
      if (share <= 0) return;
      const [i, j] = [cell % density.x.bins, Math.floor(cell / density.x.bins)];
      context.globalAlpha = Math.max(log ? 1 + Math.log10(share / peak) / LOG_DECADES : share / peak, 0.04);
      context.fillRect(lefts[i], bottoms[j + 1], lefts[i + 1] - lefts[i], bottoms[j] - bottoms[j + 1]);
    });
  }

  function hover({ x, y }: Point): Readout {
    const [i, j] = [binAt(xs, x), binAt(ys, y)];
    return {
      rows: [
        { label: xLabel, value: binTitle(xs, i) },
        { label: yLabel, value: binTitle(ys, j) },
        ...panels.map(({ label, color, shares }) => ({
          label,
          color,
          value: percent(shares[j * density.x.bins + i]),
        })),
      ],
      at: { x: (xs[i] + xs[i + 1]) / 2, y: (ys[j] + ys[j + 1]) / 2 },
    };
  }
</script>

<div class={['panels', { grow: !height }]}>
  {#each panels as panel (panel.label)}
    <div class="stack">
      <Frame
        label="{yLabel} against {xLabel}: {panel.label}"
        x={{ domain: [density.x.low, density.x.high], label: xLabel }}
        y={{ domain: [density.y.low, density.y.high], label: yLabel }}
        legend={[
          {
            label: `${panel.label}, up to ${percent(panel.peak)} a cell`,
            color: panel.color,
            mark: 'filled',
          },
        ]}
        {height}
        {hover}
      >
        <CanvasLayer draw={(context, plot) => paint(context, plot, panel)} />
      </Frame>
    </div>
  {:else}
    <p class="muted">No event has both values.</p>
  {/each}
</div>

<style>
  .panels {
    display: grid;
    grid-auto-columns: 1fr;
    grid-auto-flow: column;
    gap: 12px;
  }
</style>

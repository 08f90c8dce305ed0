<script lang="ts">
  import type { Snippet } from 'svelte';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { FromData, MassView } from '../../../../src-main/contract/from-data.ts';
  import type { Interval } from '../../../../src-main/contract/mass-window.ts';
  import { heightRange } from '../../../marks/axes.ts';
  import Brush from '../../../marks/Brush.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import Line from '../../../marks/Line.svelte';
  import type { Point, Range, Readout } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import Rule from '../../../marks/Rule.svelte';
  import Steps from '../../../marks/Steps.svelte';
  import {
    binPoints,
    binTable,
    draggedInterval,
    equalEdges,
    heightsOf,
    tipsOf,
  } from '../../../plots/bins.ts';
  import MassWindowPlot from '../../../plots/MassWindowPlot.svelte';
  import { readoutOf, type Series } from '../../../plots/series.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { BACKGROUND, SIGNAL } from '../../../theme/colors.ts';
  import { formatNumber } from '../../../theme/format.ts';

  interface Props {
    view: MassView;
    method: FromData;
    tip?: string;
    controls?: Snippet;
    onmark?(interval: Interval): unknown;
  }

  const { view, method, tip, controls, onmark }: Props = $props();
  const LEFT = 64;
  const PULL_GUIDE = 3;
  let log = $state(false);

  const { low, high, fit } = $derived(view);
  const domain: Range = $derived([low, high]);
  const edges = $derived(equalEdges(low, high, view.data.weight.length));
  const xLabel = $derived(axisTitle(session.analysis, view.column));
  const yLabel = $derived(`Events / ${formatNumber(edges[1] - edges[0], 3)}`);
  const data: Series = $derived({
    label: 'Data',
    color: 'var(--text)',
    mark: 'point',
    ...heightsOf(view.data, false),
  });

  const exact = (label: string, color: string, mark: Series['mark'], values: number[]): Series => ({
    label,
    color,
    mark,
    values,
    errors: values.map(() => 0),
  });
  const curves = $derived(
    fit
      ? [
          exact(
            'Fit',
            SIGNAL,
            'line',
            fit.signal.map((signal, bin) => signal + fit.background[bin]),
          ),
          exact('Background', BACKGROUND, 'dashed', fit.background),
        ]
      : [],
  );
  const pulls = $derived(fit ? [exact('Pull', 'var(--muted)', 'filled', fit.pulls)] : []);
  const all = $derived([data, ...curves, ...pulls]);
  const reach = $derived(1.1 * Math.max(PULL_GUIDE + 1, ...(fit?.pulls ?? []).map(Math.abs)));
  const hover = ({ x }: Point): Readout => readoutOf(edges, all, x);
  const pointsOf = (values: number[]): Point[] =>
    values.map((y, bin) => ({ x: (edges[bin] + edges[bin + 1]) / 2, y }));
</script>

<Figure
  title={fit ? 'Fit to the mass' : 'The data'}
  note={fit
    ? `χ² = ${formatNumber(fit.chiSquare, 3)} for ${fit.degrees} degrees of freedom.`
    : 'Training and test events.'}
  {tip}
  {controls}
  table={() =>
    binTable(
      edges,
      all.map((series) => [series.label, series]),
    )}
  bind:log
  grow
>
  {#if fit}
    <Frame
      label="Fit to {xLabel}"
      x={{ domain, unlabelled: true }}
      y={{ domain: heightRange([data, ...curves].flatMap(tipsOf), log), log, label: yLabel }}
      legend={[data, ...curves]}
      left={LEFT}
      {hover}
    >
      {#each curves as { label, color, mark, values } (label)}
        <Line points={pointsOf(values)} {color} dashed={mark === 'dashed'} />
      {/each}
      <Points points={binPoints(edges, data)} color={data.color} />
      {#if onmark}<Brush onbrush={(dragged) => onmark(draggedInterval(dragged, domain))} />{/if}
    </Frame>
    <Frame
      label="Pulls of the fit"
      x={{ domain, label: xLabel }}
      y={{ domain: [-reach, reach], label: 'Pull' }}
      height={130}
      left={LEFT}
      {hover}
    >
      {#each [-PULL_GUIDE, PULL_GUIDE] as y (y)}<Rule {y} color="var(--line-strong)" />{/each}
      <Steps {edges} values={fit.pulls} color="var(--muted)" fill="filled" />
    </Frame>
  {:else if method.kind === 'sidebands'}
    <MassWindowPlot
      {edges}
      series={[data]}
      {xLabel}
      {yLabel}
      {log}
      window={method.window}
      sidebands={method.sidebands}
      {onmark}
    />
  {:else}
    <MassWindowPlot {edges} series={[data]} {xLabel} {yLabel} {log} />
  {/if}
</Figure>

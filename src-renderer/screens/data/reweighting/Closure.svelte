<script lang="ts">
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { Sums } from '../../../../src-main/contract/histogram.ts';
  import type { VariableClosure } from '../../../../src-main/contract/runs/reweight.ts';
  import { heightRange } from '../../../marks/axes.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Point, Range, Readout } from '../../../marks/plot.ts';
  import { binPoints, binTable, equalEdges, heightsOf, ratioOf, tipsOf } from '../../../plots/bins.ts';
  import GroupSteps from '../../../plots/GroupSteps.svelte';
  import RatioFrame from '../../../plots/RatioFrame.svelte';
  import { readoutOf, type Series } from '../../../plots/series.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { SERIES } from '../../../theme/colors.ts';

  const { variable }: { variable: VariableClosure } = $props();
  const LEFT = 56;
  let log = $state(false);

  const { name, low, high, target, before, after } = $derived(variable);
  const domain: Range = $derived([low, high]);
  const edges = $derived(equalEdges(low, high, target.weight.length));
  const shape = (label: string, color: string, mark: Series['mark'], sums: Sums): Series => ({
    label,
    color,
    mark,
    ...heightsOf(sums, true),
  });
  const sources = $derived([
    shape('Before', SERIES[1], 'dashed', before.sums),
    shape('After', SERIES[0], 'filled', after.sums),
  ]);
  const wanted = $derived(shape('Target', 'var(--text)', 'point', target));
  const series = $derived([...sources, wanted]);
  const hover = ({ x }: Point): Readout => readoutOf(edges, series, x);
</script>

<Figure
  title="{name} before and after"
  table={() =>
    binTable(
      edges,
      series.map((own) => [own.label, own]),
    )}
  bind:log
  grow
>
  <Frame
    label="{name} before and after"
    x={{ domain, unlabelled: true }}
    y={{ label: 'Fraction of events', log, domain: heightRange(series.flatMap(tipsOf), log) }}
    legend={series}
    left={LEFT}
    {hover}
  >
    <GroupSteps {edges} {series} />
  </Frame>
  <RatioFrame
    label="The target over the sample, against {name}"
    title="Target / sample"
    x={{ domain, label: axisTitle(session.analysis, name) }}
    curves={sources.map((own) => ({ color: own.color, points: binPoints(edges, ratioOf(wanted, own)) }))}
    height={140}
    left={LEFT}
    {hover}
  />
</Figure>

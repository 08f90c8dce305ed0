<script lang="ts">
  import { range } from 'd3';
  import {
    keepLine,
    type Measure,
    MEASURE_TITLES,
    type RankedFeature,
    rankingSettingsOf,
  } from '../../../../src-main/contract/runs/features/ranking.ts';
  import { heightRange, paddedRange } from '../../../marks/axes.ts';
  import Frame from '../../../marks/Frame.svelte';
  import type { Point, Readout } from '../../../marks/plot.ts';
  import Rule from '../../../marks/Rule.svelte';
  import Steps from '../../../marks/Steps.svelte';
  import { binAt, binTitle } from '../../../plots/bins.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatPercent } from '../../../theme/format.ts';
  import { PROBES, TICKED } from '../colors.ts';

  const { feature, measure }: { feature: RankedFeature; measure: Measure } = $props();
  const BINS = 40;

  const line = $derived(keepLine(feature, rankingSettingsOf(session.analysis).sigmas));
  const domain = $derived(paddedRange([...feature.resamples, ...feature.probes.scores, line]));
  const edges = $derived(range(BINS + 1).map((edge) => domain[0] + ((domain[1] - domain[0]) * edge) / BINS));

  function sharesOf(scores: number[]): number[] {
    const shares = range(BINS).fill(0);
    for (const score of scores) shares[binAt(edges, score)] += 1 / scores.length;
    return shares;
  }

  const series = $derived([
    { label: 'Resamples', color: TICKED, mark: 'filled' as const, values: sharesOf(feature.resamples) },
    { label: 'Probes', color: PROBES, mark: 'filled' as const, values: sharesOf(feature.probes.scores) },
  ]);

  function hover({ x }: Point): Readout {
    const bin = binAt(edges, x);
    const rows = series.map(({ label, color, values }) => ({
      label,
      color,
      value: formatPercent(values[bin], 0),
    }));
    return { title: binTitle(edges, bin), rows };
  }
</script>

<Frame
  label="Scores of {feature.name} and of its probes"
  x={{ domain, label: MEASURE_TITLES[measure] }}
  y={{ domain: heightRange(series.flatMap(({ values }) => values)), unlabelled: true }}
  legend={series}
  height={140}
  {hover}
>
  {#each series as { label, color, values } (label)}<Steps {edges} {values} {color} fill="filled" />{/each}
  <Rule x={line} label="keep line" />
</Frame>

<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import {
    beatsProbes,
    keepLine,
    type RankedFeature,
    type Ranking,
  } from '../../../../src-main/contract/runs/features/ranking.ts';
  import Badge from '../../../controls/Badge.svelte';
  import { scaleOf } from '../../../marks/axes.ts';
  import { pixel } from '../../../marks/plot.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatNumber } from '../../../theme/format.ts';
  import { PerColumn } from '../../data/per-column.svelte.ts';
  import { PROBES, TICKED } from '../colors.ts';
  import FeatureTable from '../FeatureTable.svelte';
  import { placesIn } from '../places.ts';
  import { scoreAxis } from './score-axis.ts';
  import Sparkline from './Sparkline.svelte';

  const { ranking, sigmas }: { ranking: Ranking; sigmas: number } = $props();
  const hasContrasts = $derived(ranking.features.some(({ contrast }) => contrast));
  const places = $derived(placesIn(ranking));
  const scale = $derived(scaleOf(scoreAxis(ranking, sigmas, ranking.measure !== 'auc'), [0, 100]));
  const along = (score: number): number => Math.max(pixel(scale, score), 0);

  // Only the rows in view ask for their histograms.
  const inView = new SvelteSet<string>();
  const histograms = new PerColumn('histograms', () =>
    session.analysis.features.filter((name) => inView.has(name)),
  );

  function watch(name: string): () => void {
    untrack(() => inView.add(name));
    return () => inView.delete(name);
  }
</script>

{#snippet shape({ name }: RankedFeature)}
  <span class="row" {@attach () => watch(name)}>
    <Sparkline histogram={histograms.get(name)} />
  </span>
{/snippet}

{#snippet interval(feature: RankedFeature)}
  <svg
    width="100%"
    height="16"
    role="img"
    aria-label="{formatNumber(feature.low)} to {formatNumber(feature.high)}"
  >
    <rect width="{along(keepLine(feature, sigmas))}%" height="16" fill={PROBES} fill-opacity="0.3" />
    <line
      x1="{along(feature.low)}%"
      x2="{along(feature.high)}%"
      y1="8"
      y2="8"
      stroke={TICKED}
      stroke-width="2"
    />
    <circle cx="{along(feature.score)}%" cy="8" r="3" fill={TICKED} />
  </svg>
{/snippet}

{#snippet verdict(feature: RankedFeature)}
  {#if beatsProbes(feature, sigmas)}<Badge tone="good">above</Badge>{:else}<Badge>like noise</Badge>{/if}
{/snippet}

<FeatureTable
  title="Ranking"
  rows={ranking.features}
  namesOf={({ name }) => [name]}
  columns={[
    { title: 'Rank', value: ({ name }) => places.get(name) ?? null, width: 56, align: 'right' },
    { title: 'Feature', value: ({ name }) => name, width: 150, grow: true },
    {
      title: 'Shape',
      cell: shape,
      width: 112,
      help: hasContrasts ? undefined : 'Signal filled, background as a line',
    },
    ...(hasContrasts
      ? [
          {
            title: 'Best at',
            value: ({ contrast }: RankedFeature) => contrast ?? '',
            width: 150,
            help: 'What it tells apart best, and is scored on',
          },
        ]
      : []),
    {
      title: 'Median',
      value: ({ score }) => score,
      format: (score) => formatNumber(score, 3),
      width: 88,
      align: 'right',
    },
    {
      title: 'Interval and probe band',
      cell: interval,
      width: 180,
      grow: true,
      help: 'The grey band reaches the keep line',
    },
    { title: 'Probes', cell: verdict, value: (feature) => Number(beatsProbes(feature, sigmas)), width: 88 },
  ]}
/>

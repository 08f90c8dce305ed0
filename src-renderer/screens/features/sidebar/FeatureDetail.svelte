<script lang="ts">
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import ClassHistogram from '../../../plots/ClassHistogram.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import QueryError from '../../../session/QueryError.svelte';
  import Tick from '../Tick.svelte';
  import DropOne from './DropOne.svelte';
  import ScoreDistribution from './ScoreDistribution.svelte';

  const { name, ranking }: { name: string; ranking: Ranking | undefined } = $props();
  const histograms = new Query('histograms', () => ({ columns: [name] }));
  const histogram = $derived(histograms.value?.[0]);
  const ranked = $derived(ranking?.features.find((feature) => feature.name === name));
</script>

<div class="row">
  <Tick names={[name]} />
  <strong class="truncate grow" title={name}>{name}</strong>
  {#if ranking && ranked}<span class="muted number">rank {ranking.features.indexOf(ranked) + 1}</span>{/if}
</div>
{#if ranking}<DropOne {name} />{/if}
<QueryError query={histograms} />
{#if histogram}<ClassHistogram {histogram} label={histogram.column} height={180} />{/if}
{#if ranking && ranked}<ScoreDistribution feature={ranked} measure={ranking.measure} />{/if}

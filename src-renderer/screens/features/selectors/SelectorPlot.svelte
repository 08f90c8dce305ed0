<script lang="ts">
  import type { Selection } from '../../../../src-main/contract/runs/features/selection.ts';
  import DroppedTable from '../ranking/DroppedTable.svelte';
  import RankingPlot from '../ranking/RankingPlot.svelte';
  import BorutaPlot from './BorutaPlot.svelte';
  import EliminationPlot from './EliminationPlot.svelte';
  import SearchPlot from './SearchPlot.svelte';

  const { plot, pairs }: Pick<Selection, 'plot' | 'pairs'> = $props();
</script>

{#if plot.kind === 'boruta'}
  <BorutaPlot {plot} />
{:else if plot.kind === 'elimination'}
  <EliminationPlot {plot} {pairs} />
{:else if plot.kind === 'search'}
  <SearchPlot {plot} />
{:else if plot.kind === 'ranking'}
  <RankingPlot ranking={plot.ranking} sigmas={plot.sigmas} />
{:else}
  <DroppedTable dropped={plot.dropped} />
{/if}

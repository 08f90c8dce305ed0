<script lang="ts">
  import { range } from 'd3';
  import { flowColumns } from '../screens/data/cuts/flow.ts';
  import FlowCells from '../screens/data/cuts/FlowCells.svelte';
  import { report } from './recording.ts';

  const COLUMNS_ON_A_PAGE = 6;
  const { cutFlow } = report.answers;
  const columns = flowColumns(cutFlow);
</script>

<p class="hint">Weighted yield, raw events, and the share of the yield that is left.</p>
{#each range(0, columns.length, COLUMNS_ON_A_PAGE) as first (first)}
  <table class="facts" aria-label="Cut flow">
    <FlowCells steps={cutFlow.steps} columns={columns.slice(first, first + COLUMNS_ON_A_PAGE)} />
  </table>
{/each}

<style>
  table {
    table-layout: fixed;
  }

  table :global(th) {
    overflow-wrap: anywhere;
    white-space: normal;
  }

  table :global(th:first-child) {
    width: 22%;
  }
</style>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import Button from '../../../controls/Button.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import PairMatrix from '../../../plots/PairMatrix.svelte';
  import { scatterTable } from '../../../plots/scatter.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ColumnPicker from '../ColumnPicker.svelte';
  import { singleNumbers } from '../columns.ts';
  import { PerColumn, pickedColumns } from '../per-column.svelte.ts';
  import Refreshing from '../Refreshing.svelte';
  import { view } from '../view.svelte.ts';
  import TooFewColumns from './TooFewColumns.svelte';

  const MAX_COLUMNS = 8;
  const POINTS = 800;

  const chosen = pickedColumns('pairs', 4);
  const { columns } = $derived(chosen);
  const scatter = new Query('scatter', () => (columns.length >= 2 ? { columns, limit: POINTS } : null));
  const histograms = new PerColumn('histograms', () => columns);
  const drawn = $derived(scatter.latest ? untrack(() => columns) : []);
</script>

{#if chosen.tooFew}
  <TooFewColumns />
{:else}
  <Figure
    title="Pairs"
    note="Up to {POINTS} training events of each class. Click a plot to enlarge it."
    table={() => (scatter.latest ? scatterTable(scatter.latest, drawn) : [])}
    grow
  >
    {#snippet controls()}
      {#each columns as column (column)}
        <Button
          small
          kind="quiet"
          aria-label="Remove {column}"
          disabled={columns.length <= 2}
          onclick={() => (view.pairs = columns.filter((name) => name !== column))}
        >
          <span class="chip truncate" title={column}>{column}</span><X size={12} />
        </Button>
      {/each}
      {#if columns.length < MAX_COLUMNS}
        <ColumnPicker
          label="Add a column"
          shown="Add"
          columns={singleNumbers().filter((name) => !columns.includes(name))}
          onpick={(name) => (view.pairs = [...columns, name])}
        />
      {/if}
    {/snippet}
    <Refreshing query={scatter}>
      {#snippet children(points)}
        <PairMatrix
          scatter={points}
          histograms={drawn.map((column) => histograms.latest(column))}
          labels={drawn.map((column) => axisTitle(session.analysis, column))}
          onpick={(x, y) => (x === y ? view.enlarge(drawn[x]) : view.showPlane(drawn[x], drawn[y]))}
        />
      {/snippet}
    </Refreshing>
  </Figure>
{/if}

<style>
  .chip {
    max-width: 140px;
  }
</style>

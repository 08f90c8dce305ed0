<script lang="ts">
  import type { Finding } from '../../../src-main/contract/findings.ts';
  import EmptyState from '../../controls/EmptyState.svelte';
  import FindingCard from '../../controls/FindingCard.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { dataFindings } from '../../session/data.ts';
  import { applyFix } from '../../session/fixes.ts';
  import QueryError from '../../session/QueryError.svelte';
  import { numericColumns, onlyIn } from './columns.ts';
  import Tile from './histograms/Tile.svelte';
  import { PerColumn } from './per-column.svelte.ts';
  import Refreshing from './Refreshing.svelte';

  const MAX_PLOTS = 30;
  const PLOT_HEIGHT = 124;

  const findings = $derived(
    (dataFindings.latest ?? []).toSorted((a, b) => Number(a.handled) - Number(b.handled)),
  );

  /** The column whose histogram shows it. Duplicate rows are about all columns at once. */
  const evidenceOf = ({ kind, columns }: Finding): string | undefined =>
    kind === 'duplicates' ? undefined : onlyIn(columns, numericColumns()).at(0);
  const evidence = $derived(findings.slice(0, MAX_PLOTS).map(evidenceOf));
  const histograms = new PerColumn('histograms', () => evidence.filter((column) => column !== undefined));
</script>

<Panel title="Findings" note={dataFindings.loading ? 'Looking…' : undefined} grow>
  <QueryError query={histograms} />
  <Refreshing query={dataFindings}>
    <!-- A fix was made for the analysis as it was, so it waits for the findings to catch up. -->
    <div class="findings stack grow" inert={dataFindings.loading}>
      {#each findings as finding, index (index)}
        {const column = $derived(evidence[index])}
        <div class="finding">
          <FindingCard {finding} onfix={applyFix} />
          {#if column !== undefined}
            <Tile
              {column}
              histogram={histograms.latest(column)}
              fresh={histograms.isFresh(column)}
              height={PLOT_HEIGHT}
            />
          {/if}
        </div>
      {:else}
        <EmptyState
          title="Nothing looks wrong"
          hint="No sentinel values, constant columns, duplicate rows, or columns that give the class away."
        />
      {/each}
    </div>
  </Refreshing>
</Panel>

<style>
  .findings {
    gap: 8px;
    overflow-y: auto;
  }

  .finding {
    display: grid;
    grid-template-columns: minmax(0, 760px) 240px;
    gap: 8px;
  }
</style>

<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import EmptyState from '../../controls/EmptyState.svelte';
  import FindingCard from '../../controls/FindingCard.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { dataFindings } from '../../session/data.ts';
  import { session } from '../../session/session.svelte.ts';
  import { numericColumns } from './columns.ts';
  import Refreshing from './Refreshing.svelte';
  import { view } from './view.svelte.ts';

  const MOST_LINKS = 6;
  const plottable = $derived(new Set(numericColumns()));
</script>

<Panel title="Findings" note={dataFindings.loading ? 'Looking…' : undefined} grow>
  <Refreshing query={dataFindings}>
    {#snippet children(findings)}
      <!-- A fix was made for the analysis as it was, so it waits for the findings to catch up. -->
<div class="findings stack grow" inert={dataFindings.loading}>
        {#each findings.toSorted((a, b) => Number(a.handled) - Number(b.handled)) as finding (finding)}
          {const columns = $derived(
            finding.columns.filter((name) => plottable.has(name)).slice(0, MOST_LINKS),
          )}
          <FindingCard {finding} onfix={(edit) => session.edit(edit)}>
            {#if columns.length > 0}
              <p class="links row wrap hint">
                Plot
                {#each columns as column (column)}
                  <Button small kind="quiet" onclick={() => view.enlarge(column)}>{column}</Button>
                {/each}
              </p>
            {/if}
          </FindingCard>
        {:else}
          <EmptyState
            title="Nothing looks wrong"
            hint="No sentinel values, constant columns, duplicate rows, or columns that give the class away."
          />
        {/each}
      </div>
    {/snippet}
  </Refreshing>
</Panel>

<style>
  .findings {
    gap: 8px;
    overflow-y: auto;
  }

  .links {
    gap: 0 2px;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import FindingCard from '../controls/FindingCard.svelte';
  import type { Query } from './query.svelte.ts';
  import { applyFix } from './fixes.ts';
  import QueryError from './QueryError.svelte';

  interface Props {
    query: Query<'review'> | Query<'dataFindings'>;
    /** Stands in place of no findings. */
    none?: string;
    /** Follows the findings. */
    children?: Snippet;
  }

  const { query, none, children }: Props = $props();
  const findings = $derived(
    (Array.isArray(query.latest) ? query.latest : query.latest?.findings)?.toSorted(
      (a, b) => Number(a.handled) - Number(b.handled),
    ),
  );
</script>

<QueryError {query} />
{#if findings}
  <!-- A fix was made for the analysis as it was, so it waits for the findings to catch up. -->
  <div class="stack" inert={query.loading}>
    {#each findings as finding, index (index)}
      <FindingCard {finding} onfix={applyFix} />
    {:else}
      {#if none}<p class="done">{none}</p>{/if}
    {/each}
    {@render children?.()}
  </div>
{:else if !query.error}
  <p class="muted">Checking…</p>
{/if}

<style>
  div {
    gap: 8px;
  }

  [inert] {
    opacity: 0.5;
    transition: opacity 0.15s 0.15s;
  }
</style>

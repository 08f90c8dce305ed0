<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import ResultFrame from '../../session/ResultFrame.svelte';
  import QueryError from '../../session/QueryError.svelte';

  interface Props {
    query: { latest: Value | undefined; error: string | null; loading: boolean; retry(): void };
    children: Snippet<[Value]>;
  }

  /** A query's answer, dimmed while a newer one is on its way. */
  const { query, children }: Props = $props();
</script>

<QueryError {query} />
<div class="stack grow" aria-busy={query.loading}>
  <ResultFrame stale={query.loading} fits>
    {#if query.latest !== undefined}{@render children(query.latest)}{/if}
  </ResultFrame>
</div>

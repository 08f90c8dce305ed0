<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';

  interface Props {
    query: { value: Value | undefined; error: string | null; loading: boolean; retry(): void };
    children: Snippet<[Value]>;
  }

  /** A query's answer, dimmed while a newer one is on its way. */
  const { query, children }: Props = $props();
</script>

<InlineError message={query.error}>
  <Button small onclick={() => query.retry()}>Try again</Button>
</InlineError>
<div class={['stack grow', { stale: query.loading }]} aria-busy={query.loading}>
  {#if query.value !== undefined}{@render children(query.value)}{/if}
</div>

<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';

  interface Props {
    query: { value: Value | undefined; error: string | null; loading: boolean; retry(): void };
    children: Snippet<[Value]>;
  }

  /** A query's answer, dimmed while a newer one is slow to come. */
  const { query, children }: Props = $props();
</script>

<InlineError message={query.error}>
  <Button small onclick={() => query.retry()}>Try again</Button>
</InlineError>
<div class="stack grow" aria-busy={query.loading}>
  {#if query.value !== undefined}{@render children(query.value)}{/if}
</div>

<style>
  [aria-busy='true'] {
    opacity: 0.45;
    transition: opacity 0.15s 0.3s;
  }
</style>

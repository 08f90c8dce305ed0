<script lang="ts">
  import Button from '../controls/Button.svelte';
  import InlineError from '../controls/InlineError.svelte';

  const { query }: { query: { error: string | null; retry(): void } } = $props();
</script>

<InlineError message={query.error}>
  <Button small passive onclick={() => query.retry()}>Try again</Button>
</InlineError>

<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** What to do next. */
    hint?: string;
    /** The buttons that do it. */
    children?: Snippet;
  }

  const { title, hint, children }: Props = $props();
</script>

<div class="empty">
  <strong>{title}</strong>
  {#if hint}<p class="muted">{hint}</p>{/if}
  {#if children}<div class="row wrap">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 4px;
    padding: 24px;
    text-align: center;
  }

  p {
    max-width: 420px;
    text-wrap: balance;
  }

  .row {
    justify-content: center;
    margin-top: 8px;
  }
</style>

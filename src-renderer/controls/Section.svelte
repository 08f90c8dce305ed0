<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, actions, children }: { title: string; actions?: Snippet; children: Snippet } = $props();
</script>

<section class="stack" aria-label={title}>
  <header class="row">
    <h2 class="grow">{title}</h2>
    {@render actions?.()}
  </header>
  {@render children()}
</section>

<style>
  section {
    gap: 8px;
    padding: 12px 16px 16px;
    border-bottom: 1px solid var(--line);
  }

  section:last-child {
    border: 0;
  }

  header {
    gap: 4px;
    min-height: 24px;
  }
</style>

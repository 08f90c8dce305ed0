<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<div>
  <h2>{title}</h2>
  {@render children()}
</div>

<style>
  h2 {
    margin-top: 32px;
    font-size: 18px;
    line-height: 28px;
    break-after: avoid;
  }

  div > :global(:is(h3, p:not(:last-child))) {
    break-after: avoid;
  }

  div > :global(:not(h2)) {
    margin-top: 12px;
  }
</style>

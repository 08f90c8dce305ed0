<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, help, children }: { label: string; help?: string; children: Snippet } = $props();
</script>

<!-- One line of a form: its name, its control and a line of help. -->
<div>
  <span>{label}</span>
  <span class="control row">{@render children()}</span>
  {#if help}<p class="hint">{help}</p>{/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 12px;
  }

  .control {
    justify-content: flex-end;
    gap: 4px;
  }

  p {
    grid-column: span 2;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';

  /** A table of numbers that scrolls under its head and its first column. */
  const { label, children }: { label: string; children: Snippet } = $props();
</script>

<div class="grow"><table class="number" aria-label={label}>{@render children()}</table></div>

<style>
  div {
    flex-basis: 0;
    overflow: auto;
    border-top: 1px solid var(--line);
  }

  table {
    min-width: 100%;
    border-spacing: 0;
  }

  table :global {
    :is(th, td) {
      max-width: 320px;
      overflow: hidden;
      padding: 3px 12px;
      border-bottom: 1px solid var(--line);
      font-weight: 400;
      text-align: right;
      text-overflow: ellipsis;
      white-space: nowrap;
    }

    thead {
      position: sticky;
      top: 0;
      z-index: 1;
      background: var(--surface);
      color: var(--muted);
      font-size: var(--small);
    }

    th:first-child {
      position: sticky;
      left: 0;
      background: var(--surface);
      font-variant-numeric: normal;
      text-align: left;
    }

    tbody tr:hover td {
      background: var(--hover);
    }
  }
</style>

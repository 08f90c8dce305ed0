<script lang="ts">
  import type { Snippet } from 'svelte';

  /** A table of numbers that scrolls under its head and its first column. */
  const { label, children }: { label: string; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the arrow keys scroll it) -->
<div class="grow" role="group" aria-label="{label}, scrolling" tabindex="0">
  <table class="number" aria-label={label}>{@render children()}</table>
</div>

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
      padding: 3px 8px;
      vertical-align: top;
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
      font-variant-numeric: normal;
    }

    th {
      max-width: 200px;
    }

    th:has(code) {
      min-width: 128px;
      overflow-wrap: anywhere;
      white-space: normal;
    }

    th:first-child {
      position: sticky;
      left: 0;
      padding-left: 12px;
      background: var(--surface);
      font-variant-numeric: normal;
      text-align: left;
    }

    tbody tr:hover td {
      background: var(--hover);
    }
  }
</style>

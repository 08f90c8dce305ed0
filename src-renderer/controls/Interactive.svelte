<script lang="ts" module>
  /** The report's build draws the same views, but they are only read: they have no controls, and nothing scrolls. */
  export const IN_REPORT = import.meta.env.MODE === 'report';
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  /** Holds what is of use only where it can be clicked, dragged or scrolled. Elsewhere `printed` takes its place. */
  const { children, printed }: { children: Snippet; printed?: Snippet } = $props();
</script>

{#if IN_REPORT}{@render printed?.()}{:else}{@render children()}{/if}

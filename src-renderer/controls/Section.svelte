<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    note?: string;
    /** It starts closed, and its title opens it. */
    folded?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, note, folded = false, actions, children }: Props = $props();
  let opened = $state(false);
</script>

<section class="stack" aria-label={title}>
  <header class="row">
    <h2 class="grow">
      {#if folded}
        <button class="row" aria-expanded={opened} onclick={() => (opened = !opened)}>
          {#if opened}<ChevronDown size={14} />{:else}<ChevronRight size={14} />{/if}
          {title}
        </button>
      {:else}
        {title}
      {/if}
    </h2>
    {#if note}<span class="hint">{note}</span>{/if}
    {@render actions?.()}
  </header>
  {#if opened || !folded}{@render children()}{/if}
</section>

<style>
  section {
    gap: 8px;
    padding: 8px 16px 16px;
    border-bottom: 1px solid var(--line);
  }

  section:has(h2 > [aria-expanded='false']) {
    padding-bottom: 8px;
  }

  section:last-child {
    border: 0;
  }

  header {
    gap: 4px;
    min-height: 24px;
  }

  button {
    gap: 4px;
    width: 100%;
  }
</style>

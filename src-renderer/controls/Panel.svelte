<script lang="ts">
  import type { Snippet } from 'svelte';
  import { typeset } from '../theme/typeset.ts';
  import { IN_REPORT } from './Interactive.svelte';

  interface Props {
    title: string;
    /** Said quietly after the title. */
    note?: string;
    /** Advice on what to click, which follows the note. */
    tip?: string;
    actions?: Snippet;
    /** No padding, as for a table. */
    flush?: boolean;
    /** Takes the spare height of a `.stack`. */
    grow?: boolean;
    children: Snippet;
  }

  const { title, note, tip, actions, flush = false, grow = false, children }: Props = $props();
  const hint = $derived(tip && !IN_REPORT ? `${note} ${tip}` : note);
</script>

<section aria-label={title} class={{ grow }}>
  <header class="row wrap">
    <h2 class="truncate">
      {#each typeset(title) as { text, script }, at (at)}
        {#if script}<svelte:element this={script[0] === '^' ? 'sup' : 'sub'}>
            {text}
          </svelte:element>{:else}{text}{/if}
      {/each}
    </h2>
    <span class="hint truncate grow" title={hint}>{hint}</span>
    {#if actions && !IN_REPORT}<div class="actions row wrap">{@render actions()}</div>{/if}
  </header>
  <div class={['body stack', { flush }]}>{@render children()}</div>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--surface);
  }

  .grow {
    min-height: auto;
  }

  header {
    flex: none;
    row-gap: 4px;
    min-height: 40px;
    padding: 6px 8px 6px 12px;
  }

  h2 :global(:is(sub, sup)) {
    line-height: 0;
  }

  .actions {
    gap: 4px;
    margin-left: auto;
  }

  .body {
    flex: 1 1 auto;
    min-height: 0;
    padding: 0 12px 12px;
  }

  .flush {
    overflow: hidden;
    padding: 0;
    border-radius: 0 0 8px 8px;
  }
</style>

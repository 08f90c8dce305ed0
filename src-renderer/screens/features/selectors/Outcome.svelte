<script lang="ts">
  import type { Selection } from '../../../../src-main/contract/runs/features/selection.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Panel from '../../../controls/Panel.svelte';
  import { selection } from '../workbench.svelte.ts';
  import KeepButtons from './KeepButtons.svelte';

  const { result, title }: { result: Selection; title: string } = $props();
  const { selected, notes } = $derived(result);
</script>

<Panel title="{title} kept {counted(selected.length, 'feature')}">
  {#snippet actions()}
    {#if selected.length > 0}<KeepButtons kept={selected} />{/if}
  {/snippet}
  {#if selected.length > 0}
    <div class="names row wrap">
      {#each selected as name (name)}
        <button
          class={['truncate', { muted: !selection.isTicked(name) }]}
          aria-pressed={selection.isHighlighted(name)}
          onclick={(event) => selection.highlight([name], event)}
        >
          {name}
        </button>
      {/each}
    </div>
  {/if}
  {#if notes.length > 0}<p class="hint">{notes.join(' ')}</p>{/if}
</Panel>

<style>
  .names {
    gap: 4px;
    max-height: 76px;
    overflow: auto;
  }

  button {
    max-width: 100%;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: var(--small);

    &[aria-pressed='true'] {
      border-color: var(--accent);
      background: var(--selected);
    }
  }
</style>

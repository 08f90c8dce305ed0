<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '../../../controls/Button.svelte';
  import Section from '../../../controls/Section.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatCount } from '../../../theme/format.ts';
  import { selection } from '../workbench.svelte.ts';

  const { features, featureSets } = $derived(session.analysis);
  let typed = $state('');

  async function keep(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const set = { name: typed.trim(), features: selection.ticked };
    await session.edit(({ featureSets }) => ({
      featureSets: [...featureSets.filter(({ name }) => name !== set.name), set],
    }));
    typed = '';
  }

  const forget = (gone: string): Promise<void> =>
    session.edit(({ featureSets }) => ({ featureSets: featureSets.filter(({ name }) => name !== gone) }));
</script>

<Section title="Ticked for training">
  {#snippet actions()}
    <Button kind="quiet" small onclick={() => selection.tickOnly(features)}>All</Button>
    <Button kind="quiet" small onclick={() => selection.tickOnly([])}>None</Button>
  {/snippet}
  <p class="number" role="status">
    <strong>{formatCount(selection.ticked.length)}</strong> of {formatCount(features.length)} features
  </p>
  <form class="row" onsubmit={keep}>
    <input class="input grow" aria-label="Name of the set" placeholder="Name this set" bind:value={typed} />
    <Button type="submit" disabled={typed.trim() === '' || selection.ticked.length === 0}>
      {featureSets.some(({ name }) => name === typed.trim()) ? 'Replace' : 'Keep'}
    </Button>
  </form>
  {#if featureSets.length > 0}
    <ul>
      {#each featureSets as set (set.name)}
        <li class="row">
          <button
            class="row grow"
            title="Tick this set"
            aria-pressed={selection.isExactly(set.features)}
            onclick={() => selection.tickOnly(set.features)}
          >
            <span class="truncate grow">{set.name}</span>
            <span class="muted number">{set.features.length}</span>
          </button>
          <Button kind="quiet" small icon={X} label="Forget {set.name}" onclick={() => forget(set.name)} />
        </li>
      {/each}
    </ul>
  {/if}
</Section>

<style>
  ul {
    padding: 0;
  }

  li button.row {
    height: 24px;
    padding: 0 8px;
    border-radius: var(--radius);
    text-align: left;

    &:hover {
      background: var(--hover);
    }

    &[aria-pressed='true'] {
      background: var(--selected);
    }
  }
</style>

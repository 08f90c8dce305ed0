<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const draft = remembered('features.newSet', { typed: '' });
</script>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import Button from '../../../controls/Button.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Section from '../../../controls/Section.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatCount } from '../../../theme/format.ts';
  import { selection } from '../workbench.svelte.ts';
  import NameList from './NameList.svelte';

  const { ranking }: { ranking: Ranking | undefined } = $props();
  /** A longer list is no longer a choice to look over, and the ranking's table serves it better. */
  const MAX_LISTED = 40;
  const { features, featureSets } = $derived(session.analysis);
  const count = $derived(selection.ticked.length);
  // What is highlighted needs the room.
  const listed = $derived(
    selection.highlighted.length === 0 && count > 0 && count < features.length && count <= MAX_LISTED,
  );

  async function keep(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const set = { name: draft.typed.trim(), features: selection.ticked };
    await session.edit(({ featureSets }) => ({
      featureSets: [...featureSets.filter(({ name }) => name !== set.name), set],
    }));
    draft.typed = '';
  }

  const trimTo = (count: number): unknown =>
    ranking &&
    selection.tickOnly(
      ranking.features
        .map(({ name }) => name)
        .filter(selection.isTicked)
        .slice(0, count),
    );

  const forget = (gone: string): Promise<void> =>
    session.edit(({ featureSets }) => ({ featureSets: featureSets.filter(({ name }) => name !== gone) }));
</script>

<Section title="Ticked for training">
  {#snippet actions()}
    <Button kind="quiet" small onclick={() => selection.tickOnly(features)}>All</Button>
    <Button kind="quiet" small onclick={() => selection.tickOnly([])}>None</Button>
  {/snippet}
  <div class="row">
    <p class="number grow" role="status">
      <strong>{formatCount(count)}</strong> of {formatCount(features.length)} features
    </p>
    <NumberField
      small
      integer
      label="Keep only this many of the best ranked"
      placeholder="Keep best N"
      width={88}
      min={1}
      value={null}
      disabled={!ranking}
      oncommit={trimTo}
    />
  </div>
  <form class="row" onsubmit={keep}>
    <input
      class="input grow"
      aria-label="Name of the set"
      placeholder="Name this set"
      data-committed={draft.typed === ''}
      bind:value={draft.typed}
    />
    <Button type="submit" disabled={draft.typed.trim() === '' || count === 0}>
      {featureSets.some(({ name }) => name === draft.typed.trim()) ? 'Replace' : 'Keep'}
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
  {#if listed}
    <NameList label="Ticked features" names={selection.ticked} {ranking} />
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

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { CategoryCounts } from '../../../../src-main/contract/data/views.ts';
  import { categoryNames, eventsText, MIN_CATEGORY_EVENTS } from '../../../../src-main/contract/routing.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import { call } from '../../../session/client.ts';
  import { learnerTitle } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ExpressionField from '../../data/ExpressionField.svelte';
  import CategoryDialog from './CategoryDialog.svelte';

  const { counts }: { counts: CategoryCounts | null | undefined } = $props();
  const { category } = $derived(session.analysis);
  let edited = $state.raw<{ value: number; name: string } | null>(null);

  const setCategory = (text: string): Promise<unknown> => call('setCategory', { expression: text || null });

  function ownText(value: number): string {
    const { features, choice } = category?.own.find((own) => own.value === value) ?? {};
    return [choice && learnerTitle(choice.learner), features && counted(features.length, 'feature')]
      .filter(Boolean)
      .join(', ');
  }
</script>

<div class="row">
  <div class="grow">
    <ExpressionField
      label="Categories"
      placeholder="Such as abs(eta) > 1.3"
      value={category ? categoryNames(session.analysis, category.column).title : ''}
      oncommit={setCategory}
    />
  </div>
  {#if category}
    <Button small kind="quiet" icon={X} label="Train one model" onclick={() => setCategory('')} />
  {/if}
</div>
{#if !category}
  <p class="hint">Trains one model for each value of this expression.</p>
{:else if counts}
  {#each counts.categories as { value, name, events } (value)}
    {const isSmall = $derived(events.some((count) => count < MIN_CATEGORY_EVENTS))}
    <div class="row" role="group" aria-label="Category {name}">
      <div class="grow">
        <p class="truncate">
          <b>{name}</b>:
          <span class="hint" title="Training events, as signal + background where there are two classes">
            {eventsText(events)} events
          </span>
        </p>
        <p class="hint truncate">{isSmall ? 'Too few for a model' : ownText(value)}</p>
      </div>
      <Button small disabled={isSmall} onclick={() => (edited = { value, name })}>Change…</Button>
    </div>
  {/each}
  {#if counts.outside > 0}<p class="hint">In no category: {counted(counts.outside, 'event')}.</p>{/if}
{/if}

{#if edited && category}<CategoryDialog {...edited} onclose={() => (edited = null)} />{/if}

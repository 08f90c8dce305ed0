<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Analysis } from '../../../../src-main/contract/analysis.ts';
  import { addCut } from '../../../../src-main/contract/data/edits.ts';
  import type { CutFlow } from '../../../../src-main/contract/data/views.ts';
  import Button from '../../../controls/Button.svelte';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import Section from '../../../controls/Section.svelte';
  import { call } from '../../../session/client.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ExpressionField, { type GoodPreview } from '../ExpressionField.svelte';
  import Efficiencies from './Efficiencies.svelte';
  import { passingOf } from './flow.ts';

  type Cut = Analysis['cuts'][number];
  const { flow }: { flow: CutFlow | undefined } = $props();

  const change = (index: number, part: Partial<Cut>): Promise<void> =>
    session.edit(({ cuts }) => ({ cuts: cuts.with(index, { ...cuts[index], ...part }) }));
  const remove = (index: number): Promise<void> =>
    session.edit(({ cuts }) => ({ cuts: cuts.toSpliced(index, 1) }));
</script>

{#snippet preview({ passing, list }: GoodPreview)}
  {#if passing}<Efficiencies {passing} />{/if}
  <p class="hint note">{list ? 'An event passes if any element does. ' : ''}Press Enter to add it.</p>
{/snippet}

<Section title="Cuts">
  {#snippet actions()}
    <Button
      small
      kind="quiet"
      title="Drop the rows in which any feature is missing"
      onclick={() => call('dropMissing', {})}
    >
      Drop missing
    </Button>
  {/snippet}
  {#each session.analysis.cuts as { expression, enabled }, index (index)}
    {const passing = $derived(flow && enabled ? passingOf(flow, index) : null)}
    <div class="cut">
      <Checkbox
        bare
        label="Apply cut {index + 1}"
        checked={enabled}
        onchange={(enabled) => change(index, { enabled })}
      />
      <div class={{ muted: !enabled }}>
        <ExpressionField
          quiet
          label="Cut {index + 1}"
          value={expression}
          oncommit={(expression) => (expression ? change(index, { expression }) : remove(index))}
        />
        {#if passing}<Efficiencies {passing} />{/if}
      </div>
      <Button small kind="quiet" icon={X} label="Remove cut {index + 1}" onclick={() => remove(index)} />
    </div>
  {/each}
  <ExpressionField
    draft
    label="New cut"
    placeholder="Add one, such as pt > 20"
    value=""
    oncommit={(expression) => expression && session.edit((analysis) => addCut(analysis, expression))}
    {preview}
  />
</Section>

<style>
  .cut {
    display: grid;
    grid-template: 28px auto / auto minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 2px;
    margin: -4px -4px 0 0;
  }

  .cut > div {
    grid-area: 1 / 2 / span 2;
    align-self: start;
  }

  .note {
    padding-left: 8px;
  }
</style>

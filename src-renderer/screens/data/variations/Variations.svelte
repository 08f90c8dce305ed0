<script lang="ts">
  import { pairVariations } from '../../../../src-main/contract/variations.ts';
  import { counted, listed } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Section from '../../../controls/Section.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { view } from '../view.svelte.ts';
  import VariationsDialog from './VariationsDialog.svelte';

  const { variations } = $derived(session.analysis);
  const reach = new Query('variations', () => (variations.length > 0 ? {} : null));
  const unusable = $derived(reach.latest?.filter(({ problem }) => problem !== null).length ?? 0);
</script>

{#if variations.length > 0}
  <Section title="Variations">
    {#snippet actions()}
      <Button small kind="quiet" aria-label="Edit the variations" onclick={() => (view.varying = true)}>
        Edit
      </Button>
    {/snippet}
    <p class="hint">
      {listed(
        pairVariations(variations).map(({ name }) => name),
        6,
      )}
    </p>
    {#if unusable > 0}<p class="hint unusable">{counted(unusable, 'variation')} cannot be used.</p>{/if}
  </Section>
{/if}

{#if view.varying}<VariationsDialog reach={reach.value ?? []} onclose={() => (view.varying = false)} />{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }

  .unusable {
    color: var(--warning);
  }
</style>

<script lang="ts">
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Section from '../../../controls/Section.svelte';
  import Untick from '../Untick.svelte';
  import { selection } from '../workbench.svelte.ts';
  import FeatureDetail from './FeatureDetail.svelte';
  import NameList from './NameList.svelte';
  import PairDetail from './PairDetail.svelte';

  const { ranking }: { ranking: Ranking | undefined } = $props();
  const names = $derived(selection.highlighted);
</script>

<Section title={names.length > 1 ? `${counted(names.length, 'feature')} highlighted` : 'Highlighted'}>
  {#snippet actions()}
    {#if names.length > 0}<Button kind="quiet" small onclick={() => selection.highlight([])}>
        Clear
      </Button>{/if}
  {/snippet}
  {#if names.length === 0}
    <p class="hint">
      Click or lasso features in any view to look at them here, and to see them in all the others. Ctrl or ⌘
      adds to them.
    </p>
  {:else if names.length === 1}
    <FeatureDetail name={names[0]} {ranking} />
  {:else}
    <div class="row wrap">
      <Untick
        small
        title="Keep the best ranked of those that are ticked"
        names={selection.allButBest([names], ranking)}
      >
        {#snippet children(count)}Keep best, untick {count}{/snippet}
      </Untick>
      <Button small onclick={() => selection.tickOnly(names)}>Only these {names.length}</Button>
      <Button small onclick={() => selection.setTicked(names, !names.every(selection.isTicked))}>
        {names.every(selection.isTicked) ? 'Untick' : 'Tick'} all
      </Button>
    </div>
    {#if names.length === 2}<PairDetail x={names[0]} y={names[1]} />{/if}
    <NameList label="Highlighted features" {names} {ranking} />
  {/if}
</Section>

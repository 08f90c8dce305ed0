<script lang="ts">
  import Button from '../../../controls/Button.svelte';
  import Untick from '../Untick.svelte';
  import { selection } from '../workbench.svelte.ts';

  const { kept }: { kept: readonly string[] } = $props();
  const unticked = $derived(kept.filter((name) => !selection.isTicked(name)));
  const others = $derived(selection.tickedBut(kept));
</script>

{#if unticked.length > 0}
  <Button small onclick={() => selection.setTicked(unticked, true)}>
    Tick {unticked.length} of them again
  </Button>
{/if}
{#if others.length > 0}
  <Untick small kind="primary" names={others}>
    {#snippet children(count)}Untick the other {count}{/snippet}
  </Untick>
{:else if unticked.length === 0}
  <span class="hint">Ticked</span>
{/if}

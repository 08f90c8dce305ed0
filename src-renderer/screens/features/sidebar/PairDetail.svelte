<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import ScatterPlot from '../../../plots/ScatterPlot.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import PairFigure from '../../data/pairs/PairFigure.svelte';
  import Refreshing from '../../data/Refreshing.svelte';

  const { x, y }: { x: string; y: string } = $props();
  const events = new Query('scatter', () => ({ columns: [x, y], limit: 1500 }));
  let enlarged = $state(false);
</script>

<div class="stack">
  <Refreshing query={events}>
    {#snippet children(scatter)}
      <ScatterPlot {scatter} x={{ column: 0, label: x }} y={{ column: 1, label: y }} height={250} />
    {/snippet}
  </Refreshing>
</div>
<div><Button small icon={Maximize} onclick={() => (enlarged = true)}>Weighted 2D histograms</Button></div>
{#if enlarged}
  <Dialog title="2D plot" width={960} onclose={() => (enlarged = false)}>
    <PairFigure {x} {y} height={420} />
  </Dialog>
{/if}

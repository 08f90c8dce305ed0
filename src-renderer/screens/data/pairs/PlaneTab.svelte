<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import Button from '../../../controls/Button.svelte';
  import ColumnPicker from '../ColumnPicker.svelte';
  import { singleNumbers } from '../columns.ts';
  import { pickedColumns } from '../per-column.svelte.ts';
  import { view } from '../view.svelte.ts';
  import PairFigure from './PairFigure.svelte';
  import TooFewColumns from './TooFewColumns.svelte';

  const chosen = pickedColumns('plane', 2);
  const [x, y] = $derived(chosen.columns);
</script>

{#if chosen.columns.length === 2}
  <PairFigure {x} {y}>
    {#snippet controls()}
      <ColumnPicker
        label="Horizontal axis"
        shown={x}
        columns={singleNumbers()}
        onpick={(name) => view.showPlane(name, y)}
      />
      <Button
        small
        kind="quiet"
        icon={ArrowLeftRight}
        label="Swap the axes"
        onclick={() => view.showPlane(y, x)}
      />
      <ColumnPicker
        label="Vertical axis"
        shown={y}
        columns={singleNumbers()}
        onpick={(name) => view.showPlane(x, name)}
      />
    {/snippet}
  </PairFigure>
{:else if chosen.tooFew}
  <TooFewColumns />
{/if}

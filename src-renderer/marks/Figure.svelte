<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Panel from '../controls/Panel.svelte';
  import type { CsvTable } from './csv.ts';
  import SaveMenu from './SaveMenu.svelte';

  interface Props {
    /** Also names the saved files. */
    title: string;
    note?: string;
    tip?: string;
    /** The plot's numbers. */
    table(): CsvTable;
    /** Bind it to offer a log scale. */
    log?: boolean;
    controls?: Snippet;
    grow?: boolean;
    /** Every `Frame` in it, and any other `<svg data-plot>`, is saved as one picture. */
    children: Snippet;
  }

  let { title, note, tip, table, log = $bindable(), controls, grow, children }: Props = $props();
  let holder: HTMLElement;
</script>

<Panel {title} {note} {tip} {grow}>
  {#snippet actions()}
    {@render controls?.()}
    {#if log !== undefined}
      <Button kind="quiet" small pressed={log} title="Logarithmic scale" onclick={() => (log = !log)}>
        Log
      </Button>
    {/if}
    <SaveMenu {title} {table} holder={() => holder} />
  {/snippet}
  <div class="stack" bind:this={holder}>{@render children()}</div>
</Panel>

<style>
  div {
    flex: 1 1 auto;
    gap: 0;
    min-height: 0;
  }
</style>

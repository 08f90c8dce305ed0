<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Menu from '../controls/Menu.svelte';
  import Panel from '../controls/Panel.svelte';
  import { type CsvTable, toCsv } from './csv.ts';
  import { toPdf, toPng, toSvg } from './pictures.ts';
  import { snapshot } from './snapshot.ts';

  interface Props {
    /** Also names the saved files. */
    title: string;
    note?: string;
    /** The plot's numbers. */
    table(): CsvTable;
    /** Bind it to offer a log scale. */
    log?: boolean;
    controls?: Snippet;
    grow?: boolean;
    /** Every `Frame` in it, and any other `<svg data-plot>`, is saved as one picture. */
    children: Snippet;
  }

  let { title, note, table, log = $bindable(), controls, grow, children }: Props = $props();
  let holder: HTMLElement;

  const writers = {
    svg: () => toSvg(snapshot(holder)),
    pdf: () => toPdf(snapshot(holder)),
    png: () => toPng(snapshot(holder)),
    csv: () => new Blob([toCsv(table())], { type: 'text/csv' }),
  };

  const items = Object.entries(writers).map(([extension, write]) => ({
    label: `Save as ${extension.toUpperCase()}`,
    async action() {
      const link = document.createElement('a');
      link.href = URL.createObjectURL(await write());
      link.download = `${title.replaceAll(/[^\p{L}\p{N}_]+/gu, '-')}.${extension}`;
      link.click();
      URL.revokeObjectURL(link.href);
    },
  }));
</script>

<Panel {title} {note} {grow}>
  {#snippet actions()}
    {@render controls?.()}
    {#if log !== undefined}
      <Button kind="quiet" small pressed={log} title="Logarithmic scale" onclick={() => (log = !log)}>
        Log
      </Button>
    {/if}
    <Menu kind="quiet" small icon={Download} label="Save {title}" {items} />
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

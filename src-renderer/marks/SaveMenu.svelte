<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Menu from '../controls/Menu.svelte';
  import { type CsvTable, toCsv } from './csv.ts';
  import PaperDialog from './PaperDialog.svelte';
  import { toPdf, toPng, toSvg } from './pictures.ts';
  import type { Snapshot } from './snapshot.ts';

  const { title, table, draw }: { title: string; table(): CsvTable; draw(): Promise<Snapshot> } = $props();
  let styling = $state(false);

  const writers = {
    svg: async () => toSvg(await draw()),
    pdf: async () => toPdf(await draw()),
    png: async () => toPng(await draw()),
    csv: () => new Blob([toCsv(table())], { type: 'text/csv' }),
  };

  const saves = Object.entries(writers).map(([extension, write]) => ({
    label: `Save as ${extension.toUpperCase()}`,
    async action() {
      const link = document.createElement('a');
      link.href = URL.createObjectURL(await write());
      link.download = `${title.replaceAll(/[^\p{L}\p{N}_]+/gu, '-')}.${extension}`;
      link.click();
      URL.revokeObjectURL(link.href);
    },
  }));
  const items = [...saves, { label: 'Label and size…', action: () => (styling = true) }];
</script>

<Menu kind="quiet" small icon={Download} label="Save {title}" {items} />
{#if styling}<PaperDialog {draw} saves={saves.slice(0, -1)} onclose={() => (styling = false)} />{/if}

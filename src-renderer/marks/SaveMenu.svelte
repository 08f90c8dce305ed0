<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Menu from '../controls/Menu.svelte';
  import { type CsvTable, toCsv } from './csv.ts';
  import { toPdf, toPng, toSvg } from './pictures.ts';
  import { snapshot } from './snapshot.ts';

  /** `holder` gives the element around the figure's plots. */
  const { title, table, holder }: { title: string; table(): CsvTable; holder(): HTMLElement } = $props();

  const writers = {
    svg: () => toSvg(snapshot(holder())),
    pdf: () => toPdf(snapshot(holder())),
    png: () => toPng(snapshot(holder())),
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

<Menu kind="quiet" small icon={Download} label="Save {title}" {items} />

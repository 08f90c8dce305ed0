<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Menu from '../../controls/Menu.svelte';
  import { copyText, notices } from '../../controls/notices.svelte.ts';
  import { call } from '../../session/client.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import { fileName } from '../../theme/format.ts';

  async function save(extension: string): Promise<void> {
    const path = await chooseSavePath(`events.${extension}`);
    if (!path) return;
    const { rows, columns } = await call('convert', { path });
    notices.say(
      `Saved ${counted(rows, 'row')} and ${counted(columns.length, 'column')} to ${fileName(path)}.`,
    );
  }

  async function copyCommand(): Promise<void> {
    await copyText(
      await call('commandLine', { kind: 'convert', options: { out: 'events.parquet' } }),
      'the command',
    );
  }

  const items = [
    { label: 'As Parquet…', action: () => save('parquet') },
    { label: 'As CSV…', action: () => save('csv') },
    { label: 'Copy as command line', action: copyCommand },
  ];
</script>

<Menu icon={Download} title="Save the events that pass the cuts, with the formulas" {items}>Save events</Menu>

<script lang="ts">
  import { sum } from 'd3';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import { overview } from '../../../session/data.ts';
  import { fileName } from '../../../theme/format.ts';

  const sources = $derived(overview.latest?.samples.flatMap((sample) => sample.sources) ?? []);
  const branches = $derived(
    sources.flatMap(({ path, unreadable }) =>
      unreadable.map(({ name, reason }) => ({ path, what: name, why: reason })),
    ),
  );
  const lines = $derived(
    sources.flatMap(({ path, skipped }) =>
      (skipped?.examples ?? []).map(({ line, text }) => ({ path, what: `Line ${line}`, why: text })),
    ),
  );
  const skippedCount = $derived(sum(sources, ({ skipped }) => skipped?.count));
  const note = $derived(
    [
      branches.length > 0 && counted(branches.length, 'unreadable column'),
      skippedCount > 0 &&
        `${counted(skippedCount, 'skipped line')}${skippedCount > lines.length ? ', of which some are listed' : ''}`,
    ]
      .filter(Boolean)
      .join(', '),
  );
</script>

{#if note}
  <Panel title="Not read" {note} flush>
    <Table
      label="Not read"
      rows={[...branches, ...lines]}
      columns={[
        { title: 'Column or line', value: ({ what }) => what, width: 220 },
        { title: 'Reason or text', value: ({ why }) => why, width: 300, grow: true },
        { title: 'File', value: ({ path }) => fileName(path), width: 200 },
      ]}
      key={(row) => row}
      maxRows={4}
    />
  </Panel>
{/if}

<script lang="ts">
  import type { Filtered, RemovedEvent } from '../../../../src-main/contract/model/details.ts';
  import Interactive from '../../../controls/Interactive.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import type { Column } from '../../../controls/types.ts';
  import { formatCount, formatFixed, formatPercent } from '../../../theme/format.ts';

  const { filtered, features, samples }: { filtered: Filtered; features: string[]; samples: string[] } =
    $props();

  const share = ({ removed, of }: Filtered['signal']): string =>
    `${formatCount(removed)} of ${formatCount(of)} (${formatPercent(removed / of)})`;

  const columns: Column<RemovedEvent>[] = $derived([
    { title: 'Sample', value: ({ sample }) => samples[sample] ?? `Sample ${sample + 1}`, width: 140 },
    { title: 'Entry', value: ({ entry }) => entry, format: String, align: 'right', width: 72 },
    { title: 'Labelled', value: ({ signal }) => (signal ? 'signal' : 'background') },
    {
      title: 'Score',
      value: ({ score }) => score,
      format: (score) => formatFixed(score, 3),
      align: 'right',
      width: 64,
    },
    ...features.map((title, index): Column<RemovedEvent> => ({
      title,
      value: ({ values }) => values[index],
      align: 'right',
    })),
  ]);
</script>

<Panel
  title="Removed as mislabelled"
  note="Training events only{filtered.events.length > 0 ? ', the most doubted first' : ''}"
>
  <p>
    The filter removed {share(filtered.signal)} signal events and {share(filtered.background)} background events.
    <span class="muted">
      Doubted by {filtered.voters
        .map(({ title, doubted }) => `${title}: ${formatCount(doubted)}`)
        .join(' · ')}
    </span>
  </p>
  <Interactive>
    <Table
      label="Removed events"
      rows={filtered.events}
      key={(event) => event}
      {columns}
      maxRows={8}
      empty="None was removed."
    />
  </Interactive>
</Panel>

<script lang="ts">
  import type { Impact, Sensitivity, SignalFit } from '../../../../src-main/contract/fit.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import type { Column } from '../../../controls/types.ts';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { formatEstimate, formatNumber, formatPercent } from '../../../theme/format.ts';

  const { signals, shown }: { signals: SignalFit[]; shown: SignalFit } = $props();
  const MAX_ROWS = 6;

  const zColumn: Column<Sensitivity> = {
    title: 'Z',
    help: 'The median significance of a discovery',
    value: ({ significance }) => significance,
    format: (z) => formatNumber(z, 3),
    align: 'right',
    width: 64,
  };
  const limitColumn: Column<Sensitivity> = {
    title: 'Limit on μ',
    help: 'The median 95% CLs upper limit on the signal strength',
    value: ({ limit }) => limit,
    format: (limit) => formatNumber(limit, 3),
    align: 'right',
    width: 88,
  };
  const impacts: Impact[] = $derived([
    ...(shown.impacts.length > 1 ? [{ without: 'All of them', ...shown.statisticalOnly }] : []),
    ...shown.impacts,
  ]);
  const gainOf = ({ significance }: Impact): number | null =>
    shown.significance > 0 ? Math.max(significance / shown.significance - 1, 0) : null;
</script>

{#snippet withError({ significance, significanceError }: SignalFit)}
  {formatEstimate(significance, significanceError)}
{/snippet}

<Panel title="Signals" note="Expected, with every uncertainty" flush>
  <Table
    label="Signals"
    rows={signals}
    key={({ name }) => name}
    maxRows={MAX_ROWS}
    selected={(signal) => signals.length > 1 && signal === shown}
    onpick={({ name }) => name === shown.name || editEvaluation({ signal: name })}
    columns={[
      { title: 'Signal', value: ({ name }) => name, grow: true },
      { ...zColumn, cell: withError, width: 136 },
      limitColumn,
    ]}
  />
</Panel>
<Panel title="Ranking" note="{shown.name} without each uncertainty" flush>
  <Table
    label="Ranking"
    rows={impacts}
    key={(impact) => impact}
    maxRows={MAX_ROWS}
    columns={[
      { title: 'Without', value: ({ without }) => without, grow: true },
      zColumn,
      { title: 'Gain in Z', value: gainOf, format: formatPercent, align: 'right', width: 80 },
      limitColumn,
    ]}
  />
</Panel>

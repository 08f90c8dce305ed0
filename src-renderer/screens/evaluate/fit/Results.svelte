<script lang="ts">
  import { shownSignal } from '../../../../src-main/contract/evaluation.ts';
  import type { Impact, Sensitivity, SignalFit } from '../../../../src-main/contract/fit.ts';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import type { Column } from '../../../controls/types.ts';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatEstimate, formatNumber, formatPercent } from '../../../theme/format.ts';
  import Refreshing from '../../data/Refreshing.svelte';

  const { id, signals, shown }: { id: string; signals: SignalFit[]; shown: SignalFit } = $props();
  const MAX_ROWS = 6;

  const zColumn = <Row extends Sensitivity>(): Column<Row> => ({
    title: 'Z',
    help: 'The median significance of a discovery',
    value: ({ significance }) => significance,
    format: (z) => formatNumber(z, 3),
    align: 'right',
    width: 64,
  });
  const limitColumn = <Row extends Sensitivity>(): Column<Row> => ({
    title: 'Limit on μ',
    help: 'The median 95% CLs upper limit on the signal strength',
    value: ({ limit }) => limit,
    format: (limit) => formatNumber(limit, 3),
    align: 'right',
    width: 88,
  });
  // With many variations it takes seconds, which the plots should not wait for.
  const ranking = new Query(
    'binnedFit',
    () => ({ id, ranked: 'shown' as const }),
    () => session.analysis,
  );

  function impactsOf({
    impacts,
    statisticalOnly,
    significance,
  }: SignalFit): (Impact & { gain: number | null })[] {
    const all = impacts.length > 1 ? [{ without: 'All of them', ...statisticalOnly }] : [];
    return [...all, ...impacts].map((impact) => ({
      ...impact,
      gain: significance > 0 ? Math.max(impact.significance / significance - 1, 0) : null,
    }));
  }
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
      { ...zColumn<SignalFit>(), cell: withError, width: 160 },
      limitColumn(),
    ]}
  />
</Panel>
<Panel title="Ranking" note="{shown.name} without each uncertainty" flush>
  {#if ranking.loading && !ranking.latest}<EmptyState title="Fitting again…" />{/if}
  <Refreshing query={ranking}>
    {#snippet children(fit)}
      <Table
        label="Ranking"
        rows={impactsOf(shownSignal(fit.signals, session.analysis.evaluation))}
        key={(impact) => impact}
        maxRows={MAX_ROWS}
        columns={[
          { title: 'Without', value: ({ without }) => without, grow: true },
          zColumn(),
          { title: 'Gain in Z', value: ({ gain }) => gain, format: formatPercent, align: 'right', width: 80 },
          limitColumn(),
        ]}
      />
    {/snippet}
  </Refreshing>
</Panel>

<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import LayoutGrid from '@lucide/svelte/icons/layout-grid';
  import Pencil from '@lucide/svelte/icons/pencil';
  import { untrack } from 'svelte';
  import { addCut, axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { Range as Limits } from '../../../../src-main/contract/data/views.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import { hasGroups } from '../../../../src-main/contract/groups.ts';
  import Button from '../../../controls/Button.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import type { Range } from '../../../marks/plot.ts';
  import { binTable, equalEdges } from '../../../plots/bins.ts';
  import { compareSamples, compareShapes, compareYields } from '../../../plots/comparisons.ts';
  import RatioHistogram from '../../../plots/RatioHistogram.svelte';
  import { countsWholeNumbers } from '../../../plots/series.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatNumber } from '../../../theme/format.ts';
  import ColumnDialog from '../columns/ColumnDialog.svelte';
  import Refreshing from '../Refreshing.svelte';
  import { view } from '../view.svelte.ts';
  import { rangeCut } from './range-cut.ts';

  /** `columns` are those that the arrows step through. */
  const { column, columns }: { column: string; columns: string[] } = $props();
  const grouped = $derived(hasGroups(session.analysis));
  const modes = $derived([
    { value: 'classes', label: 'Shapes' },
    { value: 'samples', label: grouped ? 'Each process' : 'Each sample' },
    { value: 'yields', label: 'Stacked yields' },
  ] as const);
  const COMPARISONS = { classes: compareShapes, samples: compareSamples, yields: compareYields };

  let editing = $state(false);
  let zoom = $state.raw<{ column: string; range: Limits } | null>(null);
  const range = $derived(zoom?.column === column ? zoom.range : undefined);
  const query = new Query('sampleHistograms', () => ({ column, bins: view.bins, range }));

  // The answer on show may still be the last column's, and keeps that one's title.
  let drawnColumn = $state('');
  $effect.pre(() => {
    if (query.latest) drawnColumn = untrack(() => column);
  });

  const edges = $derived(
    query.latest
      ? equalEdges(query.latest.low, query.latest.high, query.latest.series[0]?.sums.rows.length ?? 1)
      : [],
  );
  const comparison = $derived(
    query.latest &&
      COMPARISONS[view.comparing](query.latest, session.analysis.evaluation.sumSignals, grouped),
  );
  const unit = $derived(
    session.analysis.captions.find((caption) => caption.column === drawnColumn)?.unit ?? '',
  );
  const perBin = $derived(
    countsWholeNumbers(edges) ? '' : ` / ${formatNumber(edges[1] - edges[0], 3)} ${unit}`.trimEnd(),
  );
  const place = $derived(columns.indexOf(column));

  function setLimit(limit: Partial<Limits>): void {
    const { low, high } = { low: edges[0], high: edges[edges.length - 1], ...limit };
    if (!(low < high)) throw new InputError('Make the start lower than the end.');
    zoom = { column, range: { low, high } };
  }

  async function cutTo(dragged: Range): Promise<void> {
    const cut = rangeCut(drawnColumn, dragged, edges[edges.length - 1] - edges[0], countsWholeNumbers(edges));
    if (cut) await session.edit((analysis) => addCut(analysis, cut));
  }

  function onkeydown({ key, target, defaultPrevented }: KeyboardEvent): void {
    const elsewhere = defaultPrevented || (target as Element).closest('dialog, [popover], textarea, select');
    if (key === 'Escape' && !elsewhere) view.enlarged = null;
  }
</script>

<svelte:window {onkeydown} />

<Figure
  title={column}
  note="All selected events. Drag over a range to keep it."
  bind:log={view.log}
  table={() => binTable(edges, comparison?.series.map((series) => [series.label, series]) ?? [])}
  grow
>
  {#snippet controls()}
    <Button small icon={LayoutGrid} title="Esc" onclick={() => (view.enlarged = null)}>All histograms</Button>
    <Button
      small
      kind="quiet"
      icon={ChevronLeft}
      label="Previous column"
      disabled={place < 1}
      onclick={() => view.enlarge(columns[place - 1])}
    />
    <Button
      small
      kind="quiet"
      icon={ChevronRight}
      label="Next column"
      disabled={place + 1 >= columns.length}
      onclick={() => view.enlarge(columns[place + 1])}
    />
    <Button small kind="quiet" icon={Pencil} label="Name, title and unit" onclick={() => (editing = true)} />
  {/snippet}
  <div class="options row wrap">
    <Tabs segmented label="Histogram" options={modes} bind:value={view.comparing} />
    <span class="grow"></span>
    <span class="muted">Bins</span>
    <NumberField
      label="Bins"
      integer
      min={1}
      max={500}
      width={52}
      value={view.bins}
      oncommit={(bins) => (view.bins = bins)}
    />
    {#each ['low', 'high'] as const as end (end)}
      <span class="muted">{end === 'low' ? 'from' : 'to'}</span>
      <NumberField
        label={end === 'low' ? 'Axis start' : 'Axis end'}
        value={range?.[end] ?? null}
        placeholder={formatNumber(query.latest?.[end])}
        oncommit={(value) => setLimit({ [end]: value })}
        onclear={() => (zoom = null)}
      />
    {/each}
  </div>
  <Refreshing {query}>
    {#if comparison?.series.length}
      <RatioHistogram
        {edges}
        {comparison}
        xLabel={axisTitle(session.analysis, drawnColumn)}
        yLabel="{view.comparing === 'yields' ? 'Events' : 'Fraction of events'}{perBin}"
        log={view.log}
        onbrush={cutTo}
      />
    {:else}
      <EmptyState
        title="No values to plot"
        hint="No selected event has this column. Loosen a cut, or turn one off."
      />
    {/if}
  </Refreshing>
</Figure>

{#if editing}<ColumnDialog
    name={column}
    onrename={(name) => view.enlarge(name)}
    onclose={() => (editing = false)}
  />{/if}

<style>
  .options {
    margin-bottom: 8px;
  }
</style>

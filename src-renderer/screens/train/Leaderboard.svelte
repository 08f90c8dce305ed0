<script lang="ts" module>
  import { names, remembered } from '../../session/remembered.svelte.ts';

  /** A model, or else a rival as it does on the focused model's events. */
  interface Row {
    id: string;
    text: string;
    result: Pick<Rival, 'train' | 'test'> | ModelResult;
    model?: AnyModel;
    rival?: Rival;
  }

  const combining = remembered('train.leaderboard', { ticked: names });
  const ranking = remembered('train.ranking', { bySignificance: false });
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { metricOf, regresses } from '../../session/target.ts';
  import { hasPhysicalYields, yieldsPart } from '../../../src-main/contract/evaluation.ts';
  import type { Estimate } from '../../../src-main/contract/performance.ts';
  import { type Rival, rivalNotes } from '../../../src-main/contract/runs/rivals.ts';
  import type { ModelResult } from '../../../src-main/contract/runs/train.ts';
  import { bestFirst, mainFigure, mostSignificantFirst } from '../../../src-main/statistics/comparison.ts';
  import Badge from '../../controls/Badge.svelte';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Name from '../../controls/Name.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Table from '../../controls/Table.svelte';
  import type { Column } from '../../controls/types.ts';
  import { call } from '../../session/client.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import { diagnose } from '../../session/diagnostics.ts';
  import { chooseFiles } from '../../session/files.svelte.ts';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { type AnyModel, isAlike, models, settingsText } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import QueryError from '../../session/QueryError.svelte';
  import { startRun } from '../../session/runs.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { formatDuration, formatFigure, formatFixed, formatPercent } from '../../theme/format.ts';
  import PairedDifference from '../evaluate/PairedDifference.svelte';

  const { evaluation } = $derived(session.analysis);
  const hasYields = $derived(hasPhysicalYields(session.analysis) && !regresses());
  const metric = $derived(metricOf(models.focused));
  const isBinary = $derived(metric.name === 'auc');
  const bySignificance = $derived(hasYields && ranking.bySignificance);
  const significances = new Query(
    'outOfFoldSignificances',
    () => (bySignificance ? { ids: models.all.filter(({ run }) => !run.stale).map(({ id }) => id) } : null),
    () => [yieldsPart(evaluation), evaluation.signal, evaluation.systematic],
  );
  const zOf = ({ id }: Row): Estimate | null => significances.value?.[id] ?? null;

  // A model of another target is listed last, and without figures, as none would compare.
  const isOther = ({ model }: Row): boolean => model !== undefined && !isAlike(model, models.focused);
  function figureOf(row: Row, part: 'train' | 'test'): Estimate | undefined {
    const figures = row.result[part];
    return figures && !isOther(row) ? mainFigure(figures) : undefined;
  }

  const rivals = diagnose('rivals');
  const rows: Row[] = $derived(
    [
      ...models.ranked.map((model) => ({ ...model, text: `${model.title} ${settingsText(model)}`, model })),
      ...((isBinary && rivals.result) || []).map((rival) => ({
        id: `rival ${rival.name}`,
        text: rival.name,
        result: rival,
        rival,
      })),
    ].sort(
      (a, b) =>
        Number(isOther(a)) - Number(isOther(b)) ||
        mostSignificantFirst(zOf(a), zOf(b)) ||
        (isOther(a) ? 0 : bestFirst(a.result, b.result)),
    ),
  );
  const focused = $derived(models.focused?.id);
  let table: Table<Row>;

  // A new model may rank far down a long list.
  $effect(() => {
    void focused;
    untrack(() => table.reveal(({ id }) => id === focused));
  });

  const efficiencyAt = (rate: number): Column<Row> => ({
    title: `εS at ${formatPercent(rate, 0)}`,
    help: `Signal efficiency on the test events, at ${formatPercent(rate, 0)} background efficiency`,
    value: ({ result: { test } }) =>
      test && 'efficiencies' in test
        ? (test.efficiencies.find(({ backgroundRate }) => backgroundRate === rate)?.efficiency ?? null)
        : null,
    format: formatPercent,
    align: 'right',
    width: 88,
  });

  async function combine(method: 'average' | 'stack'): Promise<void> {
    models.focus(await startRun('combine', { models: combining.ticked, method }));
    combining.ticked = [];
  }

  async function addModel(): Promise<void> {
    for (const path of await chooseFiles()) models.focus(await call('openModel', { path }));
  }
</script>

{#snippet name({ model, rival }: Row)}
  {#if model}{@render modelName(model)}{:else if rival}
    <Name text={rival.name} />
    <Badge title={['An existing tagger', ...rivalNotes(rival)].join('; ')}>Rival</Badge>
    <span class="hint truncate grow">
      <PairedDifference {...rival} reversed /> against {models.focused?.title}
    </span>
  {/if}
{/snippet}

{#snippet modelName(model: AnyModel)}
  <Checkbox
    bare
    label="Combine {model.title}"
    checked={combining.ticked.includes(model.id)}
    onchange={(checked) =>
      (combining.ticked = [
        ...combining.ticked.filter((id) => id !== model.id),
        ...(checked ? [model.id] : []),
      ])}
  />
  <Name text={model.title} />
  <ModelBadges {model} />
  <span class="hint truncate grow" title={settingsText(model)}>{settingsText(model)}</span>
{/snippet}

{#snippet testFigure(row: Row)}
  {const test = $derived(figureOf(row, 'test'))}
  {formatFigure(test?.value)}
  {#if test}<span class="muted">± {formatFigure(test.error, test.value)}</span>{/if}
{/snippet}

{#snippet significance(row: Row)}
  {const z = $derived(zOf(row))}
  {significances.loading ? '…' : formatFixed(z?.value, 2)}
  {#if z}<span class="muted">± {formatFixed(z.error, 2)}</span>{/if}
{/snippet}

<Panel
  title="Leaderboard"
  note={models.all.length > 1 && combining.ticked.length < 2 ? 'Tick two or more to combine them' : ''}
  flush
  grow
>
  {#snippet actions()}
    {#if combining.ticked.length > 1}
      <Button small title="Gives each one the same say" onclick={() => combine('average')}>Average</Button>
      <Button small title="Learns how much to trust each one" onclick={() => combine('stack')}>Stack</Button>
    {/if}
    {#if hasYields && (bySignificance || models.all.length > 1)}
      <Button
        kind="quiet"
        small
        title="Cross-validates each model, and fits its out-of-fold scores in bins"
        pressed={bySignificance}
        onclick={() => (ranking.bySignificance = !bySignificance)}
      >
        By significance
      </Button>
    {/if}
    <Button kind="quiet" small title="Measures a saved model on these events" onclick={addModel}>
      Add a model file…
    </Button>
  {/snippet}
  <QueryError query={significances} />
  <Table
    bind:this={table}
    label="Leaderboard"
    {rows}
    key={({ id }) => id}
    search={rows.length > 15 ? 'Search models' : undefined}
    empty="Models appear here as they finish."
    selected={({ id }) => id === focused}
    dimmed={({ model = models.focused }) => Boolean(model?.run.stale)}
    onpick={({ model }) => model && models.focus(model)}
    columns={[
      {
        title: 'Model',
        value: ({ text }) => text,
        cell: name,
        grow: true,
        width: 220,
      },
      ...(bySignificance
        ? [
            {
              title: 'Out-of-fold Z',
              help: `Of the binned fit for ${cut.signal}, without the variations`,
              value: (row: Row) => zOf(row)?.value ?? null,
              cell: significance,
              align: 'right',
              width: 112,
            } as const,
          ]
        : []),
      {
        title: `Test ${metric.title}`,
        value: (row) => figureOf(row, 'test')?.value ?? null,
        cell: testFigure,
        align: 'right',
        width: 136,
      },
      {
        title: `Training ${metric.title}`,
        value: (row) => figureOf(row, 'train')?.value ?? null,
        format: (value) => formatFigure(value),
        align: 'right',
        width: isBinary ? 104 : 136,
      },
      ...(isBinary ? [efficiencyAt(0.01)] : []),
      ...(bySignificance || !isBinary ? [] : [efficiencyAt(0.1)]),
      {
        title: 'Features',
        value: ({ model }) => model?.result.features.length ?? null,
        align: 'right',
        width: 80,
      },
      {
        title: 'Time',
        value: ({ model }) => model?.result.fitSeconds ?? null,
        format: formatDuration,
        align: 'right',
        width: 72,
      },
    ]}
  />
</Panel>

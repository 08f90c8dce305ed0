<script lang="ts">
  import { untrack } from 'svelte';
  import type { LabelValues } from '../../../../src-main/contract/data/views.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Table from '../../../controls/Table.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import { call } from '../../../session/client.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatCount } from '../../../theme/format.ts';
  import ColumnPicker from '../ColumnPicker.svelte';
  import { allColumns, freeName, namesOf } from '../columns.ts';
  import ExpressionField from '../ExpressionField.svelte';

  type Class = 'signal' | 'background' | 'neither';
  type Value = LabelValues['values'][number];

  interface Props {
    /** A sample to split by the label, once there is one. */
    sample?: string;
    column?: string;
    onclose(): void;
  }

  const { sample, column: suggested, onclose }: Props = $props();
  const CLASSES: { value: Class; label: string }[] = [
    { value: 'signal', label: 'Signal' },
    { value: 'background', label: 'Background' },
    { value: 'neither', label: 'Neither' },
  ];
  const saving = new Action();

  let column = $state(untrack(() => suggested ?? session.analysis.label?.column ?? null));
  /** The column's formula as typed here. The analysis gets it only together with the label. */
  let typed = $state<string>();
  const found = new Query('labelValues', () => (column === null ? null : { column, formula: typed }));
  const values = $derived(found.loading ? [] : (found.value?.values ?? []));

  /** What the analysis says or else, as a start, the engine's guess against the rest. */
  function startingClasses(): Record<Exclude<Class, 'neither'>, string[]> {
    const { label } = session.analysis;
    if (label?.column === column && typed === undefined) return label;
    const signal = found.value?.signal ?? [];
    return {
      signal,
      background: values.map(({ value }) => value).filter((value) => !signal.includes(value)),
    };
  }

  let classes = $derived(startingClasses());
  const classOf = (value: string): Class =>
    classes.signal.includes(value) ? 'signal' : classes.background.includes(value) ? 'background' : 'neither';

  function assign(value: string, chosen: Class): void {
    const members = (name: 'signal' | 'background'): string[] => [
      ...classes[name].filter((other) => other !== value),
      ...(chosen === name ? [value] : []),
    ];
    classes = { signal: members('signal'), background: members('background') };
  }

  const formula = $derived(session.analysis.formulas.find(({ name }) => name === column));

  async function defineLabel(expression: string): Promise<void> {
    if (!expression) return;
    const preview = await call('previewExpression', { expression });
    if (!preview.ok) throw new InputError(preview.message);
    [column, typed] = [formula?.name ?? freeName('label'), expression];
  }

  async function save(): Promise<void> {
    if (column === null) return;
    const { signal, background } = classes;
    await call('setLabel', { column, formula: typed, sample, signal, background });
    onclose();
  }
</script>

{#snippet classCell({ value }: Value)}
  <Tabs
    segmented
    label="Class of {value}"
    options={CLASSES}
    value={classOf(value)}
    onchange={(chosen) => assign(value, chosen)}
  />
{/snippet}

<Dialog title="Classes from a label" {onclose}>
  <Labelled label="Column">
    <ColumnPicker
      label="Label column"
      shown={column ?? 'Choose'}
      columns={namesOf(allColumns().filter(({ list }) => !list))}
      onpick={(name) => ([column, typed] = [name, undefined])}
    />
  </Labelled>
  <Labelled label="Or a formula">
    <div class="formula">
      <ExpressionField
        label="Label formula"
        placeholder="Entry$ % 2 == 0"
        value={typed ?? formula?.expression ?? ''}
        oncommit={defineLabel}
      />
    </div>
  </Labelled>
  {#if values.length > 0}
    <Table
      label="Label values"
      rows={values}
      columns={[
        { title: 'Value', value: ({ value }) => value, grow: true },
        { title: 'Events', value: ({ rows }) => rows, format: formatCount, align: 'right' },
        { title: 'Class', cell: classCell, width: 260 },
      ]}
      key={({ value }) => value}
      search={values.length > 8 ? 'Search values' : undefined}
      rowHeight={36}
      maxRows={8}
    />
    {#if found.value?.truncated}
      <p class="hint">
        These are only the commonest values. To split a continuous column, use a formula such as x &gt; 0.5.
      </p>
    {/if}
  {/if}
  <InlineError message={found.error ?? saving.error} />
  {#snippet footer()}
    <span class="hint grow">Events of neither class are left out.</span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={saving.busy || values.length === 0} onclick={() => saving.run(save)}>
      Use this label
    </Button>
  {/snippet}
</Dialog>

<style>
  .formula {
    width: 320px;
  }
</style>

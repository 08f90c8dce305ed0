<script lang="ts">
  import { onMount } from 'svelte';
  import {
    SAMPLE_COLUMNS,
    sampleColumnOf,
    type SampleTable,
  } from '../../../../src-main/contract/sample-table.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Menu from '../../../controls/Menu.svelte';
  import { copyText } from '../../../controls/notices.svelte.ts';
  import { toCsv } from '../../../marks/csv.ts';
  import { call } from '../../../session/client.ts';
  import { chooseFiles } from '../../../session/files.svelte.ts';
  import { expandHome } from '../../../session/paths.ts';
  import {
    type Cell,
    refusedCell,
    squared,
    withBlock,
    withColumn,
    withoutEmptyRows,
    withRow,
  } from './table-edits.ts';
  import TableCells from './TableCells.svelte';

  const { onclose }: { onclose(): void } = $props();
  const action = new Action();
  /** Nothing reaches the analysis before Apply. */
  let table = $state<SampleTable>({ title: '', folder: '', columns: [], rows: [] });
  let refusedText = $state('');
  const text = $derived(action.error ? JSON.stringify(table) : '');
  // A refusal is about the table as it was, so the next change clears it.
  const error = $derived(text === refusedText ? action.error : null);
  const refused = $derived(error === null ? null : refusedCell(table, error));

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    await action.run(work);
    refusedText = JSON.stringify(table);
  }

  onMount(() =>
    attempt(async () => {
      const open = await call('sampleTable', {});
      table = open.rows.length > 0 ? squared(open) : withRow(open);
    }),
  );

  async function openFile(): Promise<void> {
    const [path] = await chooseFiles();
    if (path) table = squared(await call('sampleTable', { path }));
  }

  /** Text with a row of titles is a whole table. Any other block of cells lands where it is pasted. */
  function paste(event: ClipboardEvent, at?: Cell): void {
    const pasted = event.clipboardData?.getData('text/plain') ?? '';
    if (event.defaultPrevented || !/[\t\n]/.test(pasted.trimEnd())) return;
    event.preventDefault();
    if (at && !(/\brole\b/i.test(pasted) && /\bfiles\b/i.test(pasted))) table = withBlock(table, at, pasted);
    else
      void attempt(async () => {
        table = squared({ ...(await call('sampleTable', { text: pasted })), folder: table.folder });
      });
  }

  async function apply(): Promise<void> {
    const folder = await expandHome(table.folder.trim());
    await call('setSamples', { table: { ...withoutEmptyRows(table), folder } });
    onclose();
  }

  const newColumns = $derived(
    [...SAMPLE_COLUMNS.filter((name) => !table.columns.map(sampleColumnOf).includes(name)), ''].map(
      (title) => ({ label: title || 'A constant', action: () => (table = withColumn(table, title)) }),
    ),
  );
  const copy = (): Promise<void> =>
    copyText(toCsv([table.columns, ...table.rows.map(({ cells }) => cells)]), 'the table');
</script>

<svelte:document onpaste={(event) => paste(event)} />

<Dialog title="Table of samples" width={1400} {onclose}>
  <div class="row">
    <label class="row grow">
      Files are relative to
      <input class="input grow" spellcheck="false" bind:value={table.folder} />
    </label>
    <Button onclick={() => attempt(openFile)}>Open a table…</Button>
    <Button onclick={copy}>Copy as CSV</Button>
  </div>
  <TableCells bind:table {refused} onpaste={paste} />
  <div class="row">
    <Button small onclick={() => (table = withRow(table))}>Add a row</Button>
    <Menu small items={newColumns}>Add a column</Menu>
    <p class="hint grow">
      Paste cells from a spreadsheet, or a whole table with its titles. A sum of weights is a number,
      TREE:BRANCH or HISTOGRAM:BIN.
    </p>
  </div>
  <InlineError message={error} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={action.busy} onclick={() => attempt(apply)}>Apply</Button>
  {/snippet}
</Dialog>

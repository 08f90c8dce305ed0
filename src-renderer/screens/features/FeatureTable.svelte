<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../session/remembered.svelte.ts';

  const look = remembered('features.tables', { searches: z.record(z.string(), z.string()).catch({}) });
</script>

<script lang="ts" generics="Row">
  import { untrack } from 'svelte';
  import Button from '../../controls/Button.svelte';
  import Table from '../../controls/Table.svelte';
  import type { Column } from '../../controls/types.ts';
  import Tick from './Tick.svelte';
  import { selection } from './workbench.svelte.ts';

  interface Props {
    title: string;
    rows: readonly Row[];
    /** After the column of ticks. */
    columns: Column<Row>[];
    /** The features that a row's tick is for. */
    namesOf(row: Row): readonly string[];
    /** What a click highlights, if it is more than those. */
    highlights?(row: Row): readonly string[];
    empty?: string;
  }

  const { title, rows, columns, namesOf, highlights = namesOf, empty }: Props = $props();
  let table: { reveal(wanted: (row: Row) => boolean): void };
  const isHighlighted = (row: Row): boolean => highlights(row).every(selection.isHighlighted);
  const isTicked = (row: Row): boolean => namesOf(row).some(selection.isTicked);
  const ticks: Column<Row> = {
    title: 'Use',
    cell: tick,
    value: (row) => Number(isTicked(row)),
    width: 52,
    help: 'Ticked for training',
  };
  let pickedHere = false;

  function pick(row: Row, event: MouseEvent | KeyboardEvent): void {
    pickedHere = true;
    selection.highlight(highlights(row), event);
  }

  $effect(() => {
    void selection.highlighted;
    if (!pickedHere) untrack(() => table.reveal(isHighlighted));
    pickedHere = false;
  });
</script>

{#snippet tick(row: Row)}<Tick names={namesOf(row)} />{/snippet}

<section class="stack grow" aria-label={title}>
  <Table
    bind:this={table}
    label={title}
    {rows}
    {empty}
    key={(row) => JSON.stringify(namesOf(row))}
    columns={[ticks, ...columns]}
    search="Search features"
    bind:searched={() => look.searches[title] ?? '', (text) => (look.searches[title] = text)}
    selected={isHighlighted}
    dimmed={(row) => !isTicked(row)}
    onpick={pick}
  >
    {#snippet toolbar(found)}
      {#if found.length > 0 && found.length < rows.length}
        <Button small onclick={() => selection.highlight(found.flatMap(namesOf))}>
          Highlight these {found.length}
        </Button>
      {/if}
    {/snippet}
  </Table>
</section>

<style>
  section {
    min-height: 200px;
    padding-top: 4px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--surface);
  }
</style>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { max } from 'd3';
  import {
    NEEDED_COLUMNS,
    sampleColumnOf,
    type SampleTable,
  } from '../../../../src-main/contract/sample-table.ts';
  import Button from '../../../controls/Button.svelte';
  import { type Cell, withoutColumn, withoutRow } from './table-edits.ts';

  interface Props {
    table: SampleTable;
    /** It is marked, and takes the focus. */
    refused: Cell | null;
    onpaste(event: ClipboardEvent, at: Cell): void;
  }

  let { table = $bindable(), refused, onpaste }: Props = $props();
  const WIDEST = 30;
  const STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };
  const EXAMPLES: Record<string, string | undefined> = {
    name: 'ttbar_2018',
    files: '2018/ttbar/*.root',
    role: 'background',
  };
  let body: HTMLTableSectionElement;

  /** In characters. */
  const widths = $derived(
    table.columns.map((title, at) => {
      const longest = max(table.rows, ({ cells }) => cells[at].length) || (EXAMPLES[title]?.length ?? 0);
      return Math.min(Math.max(longest + 2, title.length + 4, 8), WIDEST);
    }),
  );

  const focus = ({ row, column }: Cell): void => body.rows[row]?.querySelectorAll('input')[column].focus();

  function onkeydown(event: KeyboardEvent, { row, column }: Cell): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    focus({ row: row + step, column });
  }

  $effect(() => {
    if (refused) focus(refused);
  });
</script>

<div>
  <table aria-label="Samples">
    <thead>
      <tr>
        <td></td>
        {#each table.columns as title, column (column)}
          <th>
            <span class="row" style:width="{widths[column]}ch">
              <input
                aria-label="Title of column {column + 1}"
                placeholder="constant"
                spellcheck="false"
                bind:value={table.columns[column]}
              />
              {#if !NEEDED_COLUMNS.some((needed) => needed === sampleColumnOf(title))}
                <Button
                  small
                  kind="quiet"
                  icon={X}
                  label="Remove the column {title}"
                  onclick={() => (table = withoutColumn(table, column))}
                />
              {/if}
            </span>
          </th>
        {/each}
        <td></td>
      </tr>
    </thead>
    <tbody bind:this={body}>
      {#each table.rows as { number, cells }, row (row)}
        <tr>
          <th class="number">{number}</th>
          {#each table.columns as title, column (column)}
            <td>
              <input
                aria-label="{title}, row {number}"
                aria-invalid={refused?.row === row && refused.column === column}
                placeholder={row === 0 ? EXAMPLES[title] : undefined}
                spellcheck="false"
                bind:value={cells[column]}
                onkeydown={(event) => onkeydown(event, { row, column })}
                onpaste={(event) => onpaste(event, { row, column })}
              />
            </td>
          {/each}
          <td>
            <Button
              small
              kind="quiet"
              icon={X}
              label="Remove row {number}"
              onclick={() => (table = withoutRow(table, row))}
            />
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    min-height: 96px;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    scroll-padding: 56px 40px;
  }

  table {
    min-width: 100%;
    border-spacing: 0;
    font-size: var(--small);
  }

  th,
  td {
    padding: 0;
    border: solid var(--line);
    border-width: 0 1px 1px 0;
    font-weight: 400;
  }

  td:last-child {
    width: 24px;
    border-right: 0;
  }

  thead,
  tbody th {
    position: sticky;
    background: var(--canvas);
  }

  thead {
    top: 0;
    z-index: 1;
  }

  tbody th {
    left: 0;
    padding: 0 6px;
    color: var(--muted);
    text-align: right;
  }

  span {
    gap: 0;
    min-width: 100%;
  }

  input {
    width: 0;
    min-width: 100%;
    height: 24px;
    padding: 0 0 0 6px;
    border: 0;
    outline-offset: -2px;
    background: none;
    text-overflow: ellipsis;
  }

  thead input {
    flex: 1;
    min-width: 0;
    font-weight: 600;
  }

  [aria-invalid='true'] {
    outline: 2px solid var(--danger);
    background: var(--danger-wash);
  }
</style>

<script lang="ts" generics="Row">
  import { formatCount } from '../theme/format.ts';
  import { cellText } from './table.ts';
  import type { Column } from './types.ts';

  interface Props {
    label: string;
    rows: readonly Row[];
    columns: Column<Row>[];
  }

  /** What a `Table` is in the report, where nothing scrolls. */
  const { label, rows, columns }: Props = $props();
  const MAX_ROWS = 30;
</script>

<div>
  <table class="facts" aria-label={label}>
    <thead>
      <tr>
        {#each columns as { title, align }, at (at)}<th style:text-align={align ?? 'left'}>{title}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows.slice(0, MAX_ROWS) as row, index (index)}
        <tr>
          {#each columns as column, at (at)}
            <td style:text-align={column.align ?? 'left'}>
              {#if column.cell}{@render column.cell(row)}{:else}{cellText(column, row)}{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if rows.length > MAX_ROWS}<p class="hint">The first {MAX_ROWS} of {formatCount(rows.length)}.</p>{/if}
</div>

<style>
  div {
    padding: 0 12px 8px;
  }

  .facts :is(th, td) {
    padding-block: 2px;
    white-space: normal;
  }
</style>

<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import Interactive from './Interactive.svelte';
  import PrintedTable from './PrintedTable.svelte';
  import SearchField, { matches } from './SearchField.svelte';
  import { cellText, columnsInView, searchedText, type Sorting, sortRows, widthOf } from './table.ts';
  import type { Column } from './types.ts';

  interface Props {
    label: string;
    rows: readonly Row[];
    columns: Column<Row>[];
    key(row: Row): unknown;
    /** Shows a search field with this prompt. */
    search?: string;
    searched?: string;
    /** Beside the search field. It gets the rows that the search leaves. */
    toolbar?: Snippet<[readonly Row[]]>;
    selected?(row: Row): boolean;
    dimmed?(row: Row): boolean;
    /** A click, or Enter or Space. */
    onpick?(row: Row, event: MouseEvent | KeyboardEvent): unknown;
    rowHeight?: number;
    /** Grows to this many rows. Without it the table fills its place in a `.stack`. */
    maxRows?: number;
    empty?: string;
  }

  let {
    label,
    rows,
    columns,
    key,
    search,
    searched = $bindable(''),
    toolbar,
    selected,
    dimmed,
    onpick,
    rowHeight = 28,
    maxRows,
    empty = 'Nothing here yet.',
  }: Props = $props();

  const HEADER_HEIGHT = 28;
  const SPARE_ROWS = 4;
  const id = $props.id();

  let grid = $state() as HTMLElement;
  let sorting = $state<Sorting | null>(null);
  let cursor = $state(0);
  const view = $state({ top: 0, left: 0, width: 0, height: 0 });

  const found = $derived(
    searched ? rows.filter((row) => matches(searchedText(columns, row), searched)) : rows,
  );
  const listed = $derived(
    sorting && columns[sorting.column] ? sortRows(found, columns[sorting.column], sorting.descending) : found,
  );
  const firstRow = $derived(Math.max(Math.floor(view.top / rowHeight) - SPARE_ROWS, 0));
  const shownRows = $derived(
    listed.slice(firstRow, Math.ceil((view.top + view.height) / rowHeight) + SPARE_ROWS),
  );
  const span = $derived(columnsInView(columns, view.left, view.left + view.width));
  const shownColumns = $derived(columns.slice(span.first, span.end));
  const template = $derived(
    shownColumns.map((column) =>
      column.grow ? `minmax(${widthOf(column)}px, 1fr)` : `${widthOf(column)}px`,
    ),
  );

  /** Scrolls to the first row that matches. */
  export function reveal(wanted: (row: Row) => boolean): void {
    const index = listed.findIndex(wanted);
    if (index >= 0) moveTo(index);
  }

  function moveTo(index: number): void {
    cursor = Math.max(Math.min(index, listed.length - 1), 0);
    const lowest = (cursor + 1) * rowHeight + HEADER_HEIGHT - grid.clientHeight;
    grid.scrollTop = Math.min(Math.max(grid.scrollTop, lowest), cursor * rowHeight);
  }

  // Numbers start with the largest and text with A. A third click restores the given order.
  function sortBy(column: number): void {
    const descending = rows.some((row) => typeof columns[column].value?.(row) === 'number');
    if (sorting?.column !== column) sorting = { column, descending };
    else sorting = sorting.descending === descending ? { column, descending: !descending } : null;
  }

  function onkeydown(event: KeyboardEvent): unknown {
    if (event.target !== grid) return;
    const page = Math.floor(view.height / rowHeight) - 1;
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const picks = (event.key === 'Enter' || event.key === ' ') && cursor < listed.length;
    if (!picks && !(event.key in steps)) return;
    event.preventDefault();
    return picks ? onpick?.(listed[cursor], event) : moveTo(cursor + steps[event.key as keyof typeof steps]);
  }

  function click(event: MouseEvent, index: number): unknown {
    cursor = index;
    const onControl = (event.target as Element).closest('button, input, select, label');
    return onControl ? undefined : onpick?.(listed[index], event);
  }
</script>

<Interactive>
  {#snippet printed()}<PrintedTable {label} {rows} {columns} />{/snippet}
  <div class={['table', { grow: !maxRows }]}>
    {#if search || toolbar}
      <div class="tools row wrap">
        {#if search}<SearchField label={search} bind:value={searched} />{/if}
        {@render toolbar?.(listed)}
      </div>
    {/if}
    <div
      role="grid"
      tabindex="0"
      aria-label={label}
      aria-rowcount={listed.length + 1}
      aria-activedescendant={cursor >= firstRow && cursor < firstRow + shownRows.length
        ? `${id}-${cursor}`
        : undefined}
      style:max-height={maxRows && `${maxRows * rowHeight + HEADER_HEIGHT}px`}
      style:--columns={template.join(' ')}
      style:--offset="{span.offset}px"
      style:--width="{span.total}px"
      bind:this={grid}
      bind:clientWidth={view.width}
      bind:clientHeight={view.height}
      onscroll={() => Object.assign(view, { top: grid.scrollTop, left: grid.scrollLeft })}
      {onkeydown}
    >
      <div role="row" class="head" style:height="{HEADER_HEIGHT}px">
        {#each shownColumns as { title, value, align, help }, at (span.first + at)}
          {const descending = $derived(sorting?.column === span.first + at ? sorting.descending : null)}
          <div
            role="columnheader"
            class={align}
            title={help ?? title}
            aria-sort={descending === null ? undefined : descending ? 'descending' : 'ascending'}
          >
            {#if value}
              <button class="truncate" onclick={() => sortBy(span.first + at)}>{title}</button>
            {:else}
              <span class="truncate">{title}</span>
            {/if}
          </div>
        {/each}
      </div>
      <div
        role="rowgroup"
        style:height="{listed.length * rowHeight}px"
        style:padding-top="{firstRow * rowHeight}px"
      >
        {#each shownRows as row, at (key(row))}
          {const index = $derived(firstRow + at)}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid takes the keys) -->
          <div
            role="row"
            id="{id}-{index}"
            class={{ cursor: index === cursor, dimmed: dimmed?.(row), pickable: onpick }}
            style:height="{rowHeight}px"
            aria-rowindex={index + 2}
            aria-selected={selected?.(row)}
            onclick={(event) => click(event, index)}
          >
            {#each shownColumns as column, at (span.first + at)}
              <div role="gridcell" class={column.align}>
                {#if column.cell}
                  {@render column.cell(row)}
                {:else}
                  {const text = $derived(cellText(column, row))}
                  <span class="truncate" title={text}>{text}</span>
                {/if}
              </div>
            {/each}
          </div>
        {/each}
      </div>
      {#if listed.length === 0}
        <div role="row" class="empty">
          <span role="gridcell" class="muted">
            {rows.length > 0 ? `Nothing matches “${searched}”.` : empty}
          </span>
        </div>
      {/if}
    </div>
  </div>
</Interactive>

<style>
  .table {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }

  .tools {
    padding: 4px 8px 8px;
  }

  [role='grid'] {
    flex: 1 1 auto;
    min-height: 0;
    overflow: auto;
    overflow-anchor: none;
  }

  .grow [role='grid'] {
    flex: 1 1 0;
    min-height: 112px;
  }

  [role='row'] {
    display: grid;
    grid-template-columns: var(--columns);
    min-width: var(--width);
    padding-left: var(--offset);
  }

  [role='row'] > div {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    padding: 0 8px;
  }

  [role='row'] > :first-child {
    padding-left: 12px;
  }

  .right {
    justify-content: flex-end;
    font-variant-numeric: tabular-nums;
  }

  .head {
    position: sticky;
    top: 0;
    z-index: 1;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
    color: var(--muted);
    font-size: var(--small);
  }

  [aria-sort] {
    color: var(--text);
  }

  [aria-sort='ascending']::after {
    content: '↑';
  }

  [aria-sort='descending']::after {
    content: '↓';
  }

  [role='rowgroup'] > :hover {
    background: var(--hover);
  }

  [role='row'][aria-selected='true'] {
    background: var(--selected);
  }

  :focus-visible .cursor {
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  .pickable {
    cursor: pointer;
    user-select: none;
  }

  .dimmed {
    color: var(--muted);
  }

  [role='row'].empty {
    display: block;
    min-width: 0;
    padding: 16px;
    text-align: center;
  }
</style>

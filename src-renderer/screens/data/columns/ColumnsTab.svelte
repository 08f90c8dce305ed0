<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.columns', { search: '' });
</script>

<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { ColumnOverview, ColumnStatistics } from '../../../../src-main/contract/data/views.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Menu from '../../../controls/Menu.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Select from '../../../controls/Select.svelte';
  import Table from '../../../controls/Table.svelte';
  import type { Column } from '../../../controls/types.ts';
  import { session } from '../../../session/session.svelte.ts';
  import QueryError from '../../../session/QueryError.svelte';
  import { formatCount, formatNumber } from '../../../theme/format.ts';
  import { allColumns } from '../columns.ts';
  import { PerColumn } from '../per-column.svelte.ts';
  import { typeName } from '../completion.ts';
  import { view } from '../view.svelte.ts';
  import {
    bulkActions,
    chooseRole,
    listActions,
    makeFeatures,
    notesOf,
    ROLE_NAMES,
    rolesFor,
    shownRoles,
  } from './actions.ts';
  import ColumnDialog from './ColumnDialog.svelte';
  import RenameDialog from './RenameDialog.svelte';
  import Unread from './Unread.svelte';

  let editing = $state<string | null>(null);
  let renaming = $state(false);

  const roleOf = $derived(shownRoles(session.analysis));
  const noteOf = $derived(notesOf(session.analysis));

  // Statistics read the column, so only the rows on the screen ask for theirs.
  const inView = new SvelteSet<string>();
  const statistics = new PerColumn('columnStatistics', () => [...inView]);
  const watch = (name: string) => (): (() => void) => {
    untrack(() => inView.add(name));
    return () => inView.delete(name);
  };

  const columns: Column<ColumnOverview>[] = [
    { title: 'Column', value: ({ name }) => name, cell: nameCell, width: 230, grow: true },
    {
      title: 'Role',
      value: (column) => (column.list ? 'List' : ROLE_NAMES[roleOf(column)]),
      cell: roleCell,
      width: 148,
    },
    { title: 'Type', value: typeName, width: 104 },
    { title: 'Missing', cell: missingCell, align: 'right', width: 68 },
    {
      title: 'Range as read',
      cell: rangeCell,
      align: 'right',
      width: 164,
      help: 'After the cuts, and with sentinels',
    },
    { title: 'Notes', value: (column) => noteOf(column), width: 150, grow: true },
  ];
</script>

{#snippet nameCell({ name, type }: ColumnOverview)}
  {const title = $derived(axisTitle(session.analysis, name))}
  <span class="truncate grow" title={name} {@attach watch(name)}>
    {name}
    {#if title !== name}<span class="muted">{title}</span>{/if}
  </span>
  {#if type !== 'text'}
    <Button small kind="quiet" icon={ChartColumn} label="Plot {name}" onclick={() => view.enlarge(name)} />
  {/if}
{/snippet}

{#snippet roleCell(column: ColumnOverview)}
  {const { name } = $derived(column)}
  {#if column.list}
    <Button
      small
      aria-label="Make features from {name}"
      title="The two leading elements, the length, sum, maximum and minimum"
      disabled={column.type === 'text'}
      onclick={() => makeFeatures([name])}
    >
      Make features
    </Button>
    <Menu small kind="quiet" icon={Ellipsis} label="More for {name}" items={listActions(column)} />
  {:else}
    <Select
      small
      width={132}
      label="Role of {name}"
      value={roleOf(column)}
      options={rolesFor(column)}
      onchange={(role) => chooseRole(column, role)}
    />
  {/if}
{/snippet}

{#snippet missingCell({ name }: ColumnOverview)}
  {const missing = $derived(statistics.get(name)?.missing)}
  <span class={['number', { muted: !missing }]}>{missing === undefined ? '' : formatCount(missing)}</span>
{/snippet}

{#snippet rangeCell({ name }: ColumnOverview)}
  {const { min = null, max, mean } = $derived(statistics.get(name) ?? ({} as Partial<ColumnStatistics>))}
  {#if min !== null}
    <span class="number truncate" title="Mean {formatNumber(mean)}">
      {min === max ? 'always' : `${formatNumber(min, 3)} to`}
      {formatNumber(max, 3)}
    </span>
  {/if}
{/snippet}

<QueryError query={statistics} />
<Panel
  title="Columns"
  note="{counted(allColumns().length, 'column')}, {counted(
    session.analysis.features.length,
    'feature',
  )}. Click one to rename it or give it a title."
  flush
  grow
>
  {#snippet actions()}<Button small onclick={() => (renaming = true)}>Rename from a list…</Button>{/snippet}
  <Table
    label="Columns"
    search="Name, role or type"
    bind:searched={look.search}
    rows={allColumns()}
    {columns}
    key={({ name }) => name}
    rowHeight={30}
    onpick={({ name }) => (editing = name)}
  >
    {#snippet toolbar(listed)}
      <Menu small disabled={listed.length === 0} items={bulkActions(listed)}>
        Change all {formatCount(listed.length)} listed…
      </Menu>
    {/snippet}
  </Table>
</Panel>
<Unread />

{#if editing !== null}<ColumnDialog name={editing} onclose={() => (editing = null)} />{/if}
{#if renaming}<RenameDialog onclose={() => (renaming = false)} />{/if}

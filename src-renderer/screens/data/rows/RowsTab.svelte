<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.rows', {
    search: '',
    offset: z.int().nonnegative().catch(0),
    firstColumn: z.int().nonnegative().catch(0),
  });
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { EventPlace } from '../../../../src-main/contract/runs/shapley.ts';
  import Button from '../../../controls/Button.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import Swatch from '../../../controls/Swatch.svelte';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import { applies } from '../../../session/diagnostics.ts';
  import { models } from '../../../session/models.svelte.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import EventDialog from '../../evaluate/shapley/EventDialog.svelte';
  import { explaining } from '../../evaluate/shapley/explaining.svelte.ts';
  import { allColumns, namesOf } from '../columns.ts';
  import Pager from '../Pager.svelte';
  import Refreshing from '../Refreshing.svelte';
  import Sheet from '../Sheet.svelte';
  import { cellText } from './cells.ts';

  // About a screenful. Four times as many cells took 200 ms to lay out.
  const ROWS = 50;
  const COLUMNS = 20;

  const found = $derived(namesOf(allColumns()).filter((name) => matches(name, look.search)));
  const columns = $derived(found.slice(look.firstColumn, look.firstColumn + COLUMNS));
  const page = new Query('rowPage', () => ({ columns, offset: look.offset, limit: ROWS }));
  const headings = $derived(page.latest ? untrack(() => columns) : []);
  const total = $derived(page.latest?.total ?? 0);
  const objects = $derived(session.analysis.objects !== null);

  const model = $derived(applies('explainEvent') ? models.classifier : undefined);

  function explain(event: EventPlace): void {
    // A drag that selects some cells ends in a click too.
    if (model && getSelection()?.type !== 'Range') explaining.event = event;
  }

  // A new cut may leave fewer rows than this page needs.
  $effect(() => {
    if (page.value && look.offset >= total) look.offset = 0;
    if (found.length > 0 && look.firstColumn >= found.length) look.firstColumn = 0;
  });
</script>

<Panel title="Rows" note={model && 'Click one to see why it got its score'} flush grow>
  {#snippet actions()}
    <SearchField
      label="Search columns"
      bind:value={() => look.search, (text) => ([look.search, look.firstColumn] = [text, 0])}
    />
    <Pager
      what="columns"
      offset={look.firstColumn}
      size={COLUMNS}
      total={found.length}
      onturn={(to) => (look.firstColumn = to)}
    />
    <Pager what="rows" offset={look.offset} size={ROWS} {total} onturn={(to) => (look.offset = to)} />
    {#if total > ROWS}
      <NumberField
        label="Go to row"
        placeholder="Go to"
        value={null}
        integer
        min={1}
        max={total}
        width={64}
        oncommit={(row) => (look.offset = row - 1)}
      />
    {/if}
  {/snippet}
  <Refreshing query={page}>
    {#snippet children({ rows, unreadable })}
      {#if unreadable.length > 0}
        <InlineError message="{unreadable.map(({ column }) => column).join(', ')}: {unreadable[0].reason}">
          <Button small onclick={() => page.retry()}>Try again</Button>
        </InlineError>
      {/if}
      <Sheet label="Rows">
        <thead>
          <tr>
            <th>Sample</th>
            <th>Class</th><th>Entry</th>
            {#if objects}<th>Object</th>{/if}
            <th>Set</th>
            <th>Weight</th>
            {#each headings as name (name)}<th>{name}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each rows as { sample, source, entry, object, group, test, weight, cells }, index (index)}
            <tr class={{ explainable: model }} onclick={() => explain({ source, entry, object })}>
              <th><Swatch color={GROUP_LOOKS[group].color} /> {sample}</th>
              <td class="muted">{GROUP_LOOKS[group].label.toLowerCase()}</td><td class="muted">
                {#if model}<button aria-label="Explain entry {entry} of {sample}">
                    {entry}
                  </button>{:else}{entry}{/if}
              </td>
              {#if objects}<td class="muted">{object}</td>{/if}
              <td class="muted">{group === 'unlabelled' ? '–' : test ? 'test' : 'train'}</td>
              <td class="muted">{cellText(weight)}</td>
              {#each cells as cell, at (at)}{const unread = $derived(
                  unreadable.some(({ column }) => column === headings[at]),
                )}
                <td title={unread ? 'Not read' : String(cell ?? 'Missing')}>
                  {unread ? '?' : cellText(cell)}
                </td>{/each}
            </tr>
          {/each}
        </tbody>
      </Sheet>
    {/snippet}
  </Refreshing>
</Panel>
{#if model && explaining.event}<EventDialog {model} />{/if}

<style>
  .explainable {
    cursor: pointer;
  }
</style>

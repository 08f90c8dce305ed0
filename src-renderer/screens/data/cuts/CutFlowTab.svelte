<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Button from '../../../controls/Button.svelte';
  import { copyText } from '../../../controls/notices.svelte.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Swatch from '../../../controls/Swatch.svelte';
  import { toCsv } from '../../../marks/csv.ts';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import type { Query } from '../../../session/query.svelte.ts';
  import { formatCount, formatEstimate, formatPercent } from '../../../theme/format.ts';
  import Refreshing from '../Refreshing.svelte';
  import Sheet from '../Sheet.svelte';
  import { flowColumns, flowTable } from './flow.ts';

  const { query }: { query: Query<'cutFlow'> } = $props();
  const note = $derived(
    query.value?.steps.length === 1
      ? 'No cuts yet. Type one on the left, or drag over an enlarged histogram.'
      : 'Weighted yield, raw events, and the share of the yield that is left',
  );
</script>

<Panel title="Cut flow" {note} flush grow>
  {#snippet actions()}
    <Button
      small
      icon={Copy}
      onclick={() => query.value && copyText(toCsv(flowTable(query.value)), 'the cut flow')}
    >
      Copy as CSV
    </Button>
  {/snippet}
  <Refreshing {query}>
    {#snippet children(flow)}
      {const columns = $derived(flowColumns(flow))}
      <Sheet label="Cut flow">
        <thead>
          <tr>
            <th>Step</th>
            {#each columns as { title, group }, at (at)}<th>
                <Swatch color={GROUP_LOOKS[group].color} />
                {title}
              </th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each flow.steps as { title, cut }, step (step)}
            <tr>
              <th {title}>
                {#if cut === null}{title}{:else}<code>{title}</code>{/if}
              </th>
              {#each columns as { yields }, at (at)}
                {const { rows, weight, weightSquared } = $derived(yields[step])}
                <td>
                  {formatEstimate(weight, Math.sqrt(weightSquared))}
                  <p class="hint">{formatCount(rows)} raw</p>
                  {#if step > 0}<p class="hint">{formatPercent(weight / yields[0].weight)}</p>{/if}
                </td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </Sheet>
    {/snippet}
  </Refreshing>
</Panel>

<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Button from '../../../controls/Button.svelte';
  import { copyText } from '../../../controls/notices.svelte.ts';
  import Panel from '../../../controls/Panel.svelte';
  import { toCsv } from '../../../marks/csv.ts';
  import type { Query } from '../../../session/query.svelte.ts';
  import Refreshing from '../Refreshing.svelte';
  import Sheet from '../Sheet.svelte';
  import { flowColumns, flowTable } from './flow.ts';
  import FlowCells from './FlowCells.svelte';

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
      <Sheet label="Cut flow">
        <FlowCells steps={flow.steps} columns={flowColumns(flow)} />
      </Sheet>
    {/snippet}
  </Refreshing>
</Panel>

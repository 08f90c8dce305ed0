<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import { regresses } from '../../../session/target.ts';
  import type { CutFlow } from '../../../../src-main/contract/data/views.ts';
  import { hasPhysicalYields, hasTypedYields } from '../../../../src-main/contract/evaluation.ts';
  import { flowSignificances } from '../../../../src-main/statistics/significance.ts';
  import Button from '../../../controls/Button.svelte';
  import { copyText } from '../../../controls/notices.svelte.ts';
  import Panel from '../../../controls/Panel.svelte';
  import { toCsv } from '../../../marks/csv.ts';
  import type { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatFixed } from '../../../theme/format.ts';
  import Refreshing from '../Refreshing.svelte';
  import Sheet from '../Sheet.svelte';
  import { type FlowColumn, flowColumns, flowTable } from './flow.ts';
  import FlowCells from './FlowCells.svelte';

  const { query }: { query: Query<'cutFlow'> } = $props();
  const { evaluation } = $derived(session.analysis);
  // Yields typed on the Evaluate step replace these, and would give another significance.
  const physical = $derived(hasPhysicalYields(session.analysis) && !hasTypedYields(evaluation));
  const note = $derived(
    query.value?.steps.length === 1
      ? 'No cuts yet. Type one on the left, or drag over an enlarged histogram.'
      : `Yield, raw events and share of the yield left${physical ? '. Z is the Asimov significance (without the MC error).' : ''}`,
  );

  function significances(flow: CutFlow, column: FlowColumn): string[] | undefined {
    if (!physical || regresses() || column.group !== 'signal') return undefined;
    return flowSignificances(flow, column.yields, evaluation.systematic).map((z) =>
      z ? `Z ${formatFixed(z.significance, 2)} (${formatFixed(z.significanceWithoutMcError, 2)})` : 'Z –',
    );
  }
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
        <FlowCells
          steps={flow.steps}
          columns={flowColumns(flow)}
          remarksOn={(column) => significances(flow, column)}
        />
      </Sheet>
    {/snippet}
  </Refreshing>
</Panel>

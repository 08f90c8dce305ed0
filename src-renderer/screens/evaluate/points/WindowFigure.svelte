<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('evaluate.window', { marking: z.enum(['window', 'sideband']).catch('window') });
</script>

<script lang="ts">
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import {
    type Interval,
    type MassWindow,
    withSideband,
    withWindow,
  } from '../../../../src-main/contract/mass-window.ts';
  import Tabs from '../../../controls/Tabs.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import { binTable, edgesOf } from '../../../plots/bins.ts';
  import MassWindowPlot from '../../../plots/MassWindowPlot.svelte';
  import { shapesOf } from '../../../plots/series.ts';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import QueryError from '../../../session/QueryError.svelte';
  import { session } from '../../../session/session.svelte.ts';

  const { marked }: { marked: MassWindow } = $props();

  const query = new Query('histograms', () => ({ columns: [marked.variable], bins: 60 }));
  const histogram = $derived(query.latest?.[0]);

  const onmark = (interval: Interval): Promise<void> =>
    editEvaluation({ window: (look.marking === 'window' ? withWindow : withSideband)(marked, interval) });
</script>

<QueryError {query} />
{#if histogram}
  {const edges = $derived(edgesOf(histogram))}
  <!-- Data are left out, as the window is where they are blinded. -->
  {const series = $derived(shapesOf({ signal: histogram.signal, background: histogram.background }))}
  <div class="stack">
    <Figure
      title="Window in {histogram.column}"
      note="Before the cut. Drag to mark."
      grow
      table={() =>
        binTable(
          edges,
          series.map((own) => [own.label, own]),
        )}
    >
      {#snippet controls()}
        <Tabs
          segmented
          label="What a drag marks"
          bind:value={look.marking}
          options={[
            { value: 'window', label: 'Window' },
            { value: 'sideband', label: 'Sideband' },
          ]}
        />
      {/snippet}
      <MassWindowPlot
        {edges}
        {series}
        xLabel={axisTitle(session.analysis, histogram.column)}
        yLabel="Fraction of events"
        window={marked.window}
        sidebands={marked.sidebands}
        {onmark}
      />
    </Figure>
  </div>
{/if}

<style>
  div {
    flex: 0 0 240px;
  }
</style>

<script lang="ts">
  import { least } from 'd3';
  import type { CutSet } from '../../../../src-main/contract/model/details.ts';
  import Button from '../../../controls/Button.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import { copyText } from '../../../controls/notices.svelte.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import { formatNumber, formatPercent } from '../../../theme/format.ts';

  const { cutSets }: { cutSets: CutSet[] } = $props();
  let efficiency = $state(0.5);
  const shown = $derived(least(cutSets, ({ signalEfficiency }) => Math.abs(signalEfficiency - efficiency)));
</script>

<Grid>
  <Panel title="Working points" note="On the training events" flush>
    <Table
      label="Working points"
      rows={cutSets}
      key={(set) => set}
      selected={(set) => set === shown}
      onpick={({ signalEfficiency }) => (efficiency = signalEfficiency)}
      columns={[
        {
          title: 'Signal efficiency',
          value: (set) => set.signalEfficiency,
          format: formatPercent,
          align: 'right',
          width: 120,
          grow: true,
        },
        {
          title: 'Background',
          value: (set) => set.backgroundEfficiency,
          format: (share) => formatPercent(share, 2),
          align: 'right',
          grow: true,
        },
        { title: 'Cuts', value: ({ cuts }) => cuts.length, align: 'right', width: 64 },
        { title: 'Score', value: ({ score }) => score, align: 'right' },
      ]}
    />
  </Panel>
  {#if shown}
    <Panel title="Cuts for {formatPercent(shown.signalEfficiency, 0)} of the signal">
      {#snippet actions()}
        <Button small onclick={() => copyText(shown.expression, 'the cuts')}>Copy the cuts</Button>
      {/snippet}
      <table class="facts">
        <thead><tr><th>Feature</th><th>At least</th><th>Below</th><th>If missing</th></tr></thead>
        <tbody>
          {#each shown.cuts as { name, low, high, missingPasses } (name)}
            <tr>
              <td>{name}</td><td>{formatNumber(low, 6)}</td><td>{formatNumber(high, 6)}</td><td class="muted">
                {missingPasses ? 'passes' : 'fails'}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
      <code>{shown.expression}</code>
    </Panel>
  {/if}
</Grid>

<style>
  code {
    padding: 8px;
    border-radius: var(--radius);
    background: var(--hover);
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>

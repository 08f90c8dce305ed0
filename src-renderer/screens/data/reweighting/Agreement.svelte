<script lang="ts">
  import type { Reweighted, VariableClosure } from '../../../../src-main/contract/runs/reweight.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Table from '../../../controls/Table.svelte';
  import {
    formatCount,
    formatEstimate,
    formatFixed,
    formatNumber,
    formatPercent,
  } from '../../../theme/format.ts';

  interface Props {
    result: Reweighted;
    picked?: string;
    onpick?(variable: VariableClosure): unknown;
  }

  const { result, picked, onpick }: Props = $props();
  const SIDES = ['before', 'after'] as const;
  const { variables, auc, effectiveEvents, factors } = $derived(result);
  const lost = $derived(1 - effectiveEvents.after / effectiveEvents.before);
</script>

<table class="facts" aria-label="Agreement">
  <thead><tr><th>On unseen events</th><th>Before</th><th>After</th></tr></thead>
  <tbody>
    <tr>
      <td>AUC of a fresh BDT</td>
      {#each SIDES as side (side)}<td>{formatEstimate(auc[side].value, auc[side].error)}</td>{/each}
    </tr>
    <tr>
      <td>Effective events</td>
      {#each SIDES as side (side)}<td>{formatCount(effectiveEvents[side])}</td>{/each}
    </tr>
  </tbody>
</table>
<p class="hint">
  An AUC of 0.5 means that they agree. The factors run from {formatNumber(factors.least, 3)} to
  {formatNumber(factors.most, 3)}{factors.capped > 0
    ? `, the cap, which ${counted(factors.capped, 'event')} reach`
    : ''}, and cost {formatPercent(Math.max(lost, 0), 0)} of the effective events.
</p>
<Table
  label="Variables by their disagreement"
  rows={variables}
  key={({ name }) => name}
  selected={({ name }) => name === picked}
  {onpick}
  columns={[
    { title: 'Variable', value: ({ name }) => name, grow: true },
    ...SIDES.map((side) => ({
      title: `KS ${side}`,
      value: (variable: VariableClosure) => variable[side].distance,
      format: (value: number) => formatFixed(value, 3),
      align: 'right' as const,
    })),
  ]}
/>

<script lang="ts">
  import type { CutFlow } from '../../../../src-main/contract/data/views.ts';
  import Swatch from '../../../controls/Swatch.svelte';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import { formatCount, formatEstimate, formatPercent } from '../../../theme/format.ts';
  import type { FlowColumn } from './flow.ts';

  interface Props {
    steps: CutFlow['steps'];
    columns: FlowColumn[];
    /** A further line in a column's cells. */
    remarksOn?(column: FlowColumn): string[] | undefined;
  }

  /** The head and body of a table of the cut flow. */
  const { steps, columns, remarksOn }: Props = $props();
  const remarks = $derived(columns.map((column) => remarksOn?.(column)));
</script>

<thead>
  <tr>
    <th>Step</th>
    {#each columns as { title, group }, at (at)}<th {title}>
        <Swatch color={GROUP_LOOKS[group].color} />
        {title}
      </th>{/each}
  </tr>
</thead>
<tbody>
  {#each steps as { title, cut }, step (step)}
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
          {#if remarks[at]}<p><strong>{remarks[at][step]}</strong></p>{/if}
        </td>
      {/each}
    </tr>
  {/each}
</tbody>

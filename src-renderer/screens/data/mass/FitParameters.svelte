<script lang="ts">
  import type { MassFitView } from '../../../../src-main/contract/from-data.ts';
  import { formatEstimate, formatNumber } from '../../../theme/format.ts';

  const { fit }: { fit: MassFitView } = $props();
</script>

<table class="facts" aria-label="Fitted parameters">
  <tbody>
    {#each fit.parameters as { name, value, error } (name)}
      <tr><td class="muted">{name}</td><td>{formatEstimate(value, error)}</td></tr>
    {/each}
    <tr>
      <td class="muted">sWeights</td><td>{fit.extremes.map((end) => formatNumber(end, 3)).join(' to ')}</td>
    </tr>
  </tbody>
</table>

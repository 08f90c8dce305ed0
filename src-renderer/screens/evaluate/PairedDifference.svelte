<script lang="ts">
  import type { Comparison } from '../../../src-main/contract/runs/studies.ts';
  import { formatFixed, formatNumber } from '../../theme/format.ts';

  /** With `reversed` it shows the second's AUC minus the first's. */
  const { difference, p, reversed = false }: Comparison & { reversed?: boolean } = $props();
  const SIGNIFICANT = 0.05;
  const value = $derived(reversed ? -difference.value : difference.value);
</script>

<span
  class={{ muted: p >= SIGNIFICANT }}
  title="± {formatFixed(difference.error, 4)}, p = {formatNumber(p, 2)}: {p < SIGNIFICANT
    ? 'significant'
    : 'within the noise'}"
>
  {value > 0 ? '+' : ''}{formatFixed(value, Math.abs(value) < 0.001 ? 4 : 3)}
  {#if difference.error > 0}({formatFixed(Math.abs(value) / difference.error, 1)}σ){/if}
</span>

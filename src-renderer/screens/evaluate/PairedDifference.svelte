<script lang="ts">
  import { pValueText } from '../../../src-main/contract/wording.ts';
  import type { Comparison } from '../../../src-main/contract/runs/studies.ts';
  import { formatFigure, formatFixed } from '../../theme/format.ts';

  /** With `reversed` it shows the second's AUC minus the first's. A figure with a unit gives its `size`. */
  const {
    difference,
    p,
    reversed = false,
    size,
  }: Comparison & { reversed?: boolean; size?: number } = $props();
  const SIGNIFICANT = 0.05;
  const value = $derived(reversed ? -difference.value : difference.value);
</script>

<span
  class={{ muted: p >= SIGNIFICANT }}
  title="± {formatFigure(difference.error, size ?? 1)}, {pValueText(p)}: {p < SIGNIFICANT
    ? 'significant'
    : 'within the noise'}"
>
  {value > 0 ? '+' : ''}{size === undefined
    ? formatFixed(value, Math.abs(value) < 0.001 ? 4 : 3)
    : formatFigure(value, size)}
  {#if difference.error > 0}({formatFixed(Math.abs(value) / difference.error, 1)}σ){/if}
</span>

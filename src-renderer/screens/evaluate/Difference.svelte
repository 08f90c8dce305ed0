<script lang="ts">
  import { diagnose } from '../../session/diagnostics.ts';
  import { formatFixed, formatNumber } from '../../theme/format.ts';

  const { model, other }: { model: string; other: string } = $props();
  const SIGNIFICANT = 0.05;
  const comparison = diagnose('compareModels', () => ({ model, other }), { standsIn: () => false });
</script>

{#if comparison.result}
  {const { difference, p } = $derived(comparison.result)}
  <span
    class={{ muted: p >= SIGNIFICANT }}
    title="± {formatFixed(difference.error, 4)}, p = {formatNumber(p, 2)}: {p < SIGNIFICANT
      ? 'significant'
      : 'within the noise'}"
  >
    {difference.value > 0 ? '+' : ''}{formatFixed(
      difference.value,
      Math.abs(difference.value) < 0.001 ? 4 : 3,
    )}
    {#if difference.error > 0}({formatFixed(Math.abs(difference.value) / difference.error, 1)}σ){/if}
  </span>
{:else if comparison.failure?.cause === 'fault'}
  <span role="alert">{comparison.failure.message}</span>
{:else if comparison.failure?.cause === 'cancelled'}
  <span class="muted">cancelled</span>
{:else}
  <span class="muted" title={comparison.failure?.message}>{comparison.failure ? 'other events' : '…'}</span>
{/if}

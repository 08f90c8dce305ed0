<script lang="ts">
  import { diagnose } from '../../session/diagnostics.ts';
  import PairedDifference from './PairedDifference.svelte';

  const { model, other, size }: { model: string; other: string; size?: number } = $props();
  const comparison = diagnose('compareModels', () => ({ model, other }), { standsIn: () => false });
</script>

{#if comparison.result}
  <PairedDifference {...comparison.result} {size} />
{:else if comparison.failure?.cause === 'fault'}
  <span role="alert">{comparison.failure.message}</span>
{:else if comparison.failure?.cause === 'cancelled'}
  <span class="muted">cancelled</span>
{:else}
  <span class="muted" title={comparison.failure?.message}>{comparison.failure ? 'other events' : '…'}</span>
{/if}

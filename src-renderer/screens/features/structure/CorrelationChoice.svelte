<script lang="ts">
  import {
    CORRELATION_METHODS,
    type CorrelationMethod,
    hasSides,
    type Population,
  } from '../../../../src-main/contract/runs/features/structure.ts';
  import Tabs from '../../../controls/Tabs.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { capitalised } from '../../../theme/format.ts';

  interface Props {
    method: CorrelationMethod;
    among: Population;
    populations: readonly Population[];
  }

  let { method = $bindable(), among = $bindable(), populations }: Props = $props();
  const optionsOf = <Value extends string>(values: readonly Value[]): { value: Value; label: string }[] =>
    values.map((value) => ({ value, label: capitalised(value) }));
  const offered = $derived(hasSides(session.analysis) || among !== 'both');
</script>

<Tabs segmented label="Correlation" bind:value={method} options={optionsOf(CORRELATION_METHODS)} />
{#if offered}<Tabs segmented label="Events" bind:value={among} options={optionsOf(populations)} />{/if}

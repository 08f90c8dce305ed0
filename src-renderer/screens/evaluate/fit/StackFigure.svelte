<script lang="ts">
  import type { BinnedFit } from '../../../../src-main/contract/fit.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Rule from '../../../marks/Rule.svelte';
  import { binTable, type Heights } from '../../../plots/bins.ts';
  import RatioHistogram from '../../../plots/RatioHistogram.svelte';
  import { stackOf } from './stack.ts';

  const { fit, signal }: { fit: BinnedFit; signal: string } = $props();
  let log = $state(true);

  const comparison = $derived(stackOf(fit, signal));
  const firstBlinded = $derived(fit.data?.indexOf(null) ?? -1);
  const columns = (): [string, Heights][] => [
    ...comparison.series.map((own): [string, Heights] => [own.label, own]),
    ['All background', comparison.total as Heights],
  ];
</script>

<Figure title="Bins" note="Before the fit" grow table={() => binTable(fit.edges, columns())} bind:log>
  <RatioHistogram
    edges={fit.edges}
    {comparison}
    xLabel="Score"
    yLabel="Events"
    errorLabel="Uncertainty"
    evenly
    {log}
  >
    {#if firstBlinded >= 0}<Rule x={firstBlinded} label="Blinded →" />{/if}
  </RatioHistogram>
</Figure>

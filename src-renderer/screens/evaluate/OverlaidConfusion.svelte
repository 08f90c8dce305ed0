<script lang="ts">
  import { confusionAt, cutIndex, reportAt } from '../../../src-main/statistics/cuts.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import ModelName from '../../session/ModelName.svelte';
  import { formatNumber, formatPercent } from '../../theme/format.ts';
  import { measuredModels, shownHypothesis, shownMeasure } from './measured.ts';
</script>

<table class="facts grouped">
  <thead>
    <tr><td></td><th colspan="2">Signal</th><th colspan="2">Background</th></tr>
    <tr><th>Model</th><th>Passes</th><th>Fails</th><th>Passes</th><th>Fails</th><th>Accuracy</th></tr>
  </thead>
  <tbody>
    {#each measuredModels() as model (model.id)}
      {const { cuts } = $derived(model.measured)}
      {const index = $derived(cutIndex(cuts, cut.score))}
      {const hypothesis = $derived(shownHypothesis(cuts))}
      {const { signal, background } = $derived(confusionAt(hypothesis, index, shownMeasure()))}
      <tr>
        <td class="name"><ModelName {model} /></td>
        {#each [signal.passed, signal.failed, background.passed, background.failed] as count, cell (cell)}
          <td>{formatNumber(count)}</td>
        {/each}
        <td>{formatPercent(reportAt(hypothesis, index, shownMeasure()).accuracy)}</td>
      </tr>
    {/each}
  </tbody>
</table>

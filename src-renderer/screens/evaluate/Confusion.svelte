<script lang="ts">
  import { boundedShare, confusionAt, cutIndex, reportAt } from '../../../src-main/statistics/cuts.ts';
  import type { CutTable } from '../../../src-main/contract/performance.ts';
  import Panel from '../../controls/Panel.svelte';
  import { cut } from '../../session/cut.svelte.ts';
  import { BACKGROUND, SIGNAL, withOpacity } from '../../theme/colors.ts';
  import { capitalised, formatFixed, formatNumber, formatPercent } from '../../theme/format.ts';
  import CompareModels from './CompareModels.svelte';
  import MeasureTabs from './MeasureTabs.svelte';
  import { comparesModels, EVENT_NAMES, shownEvents, shownHypothesis, shownMeasure } from './measured.ts';
  import OverlaidConfusion from './OverlaidConfusion.svelte';

  const { table }: { table: CutTable } = $props();
  const CLASSES = [
    ['signal', SIGNAL],
    ['background', BACKGROUND],
  ] as const;

  const index = $derived(cutIndex(table, cut.score));
  const signal = $derived(shownHypothesis(table));
  const measure = $derived(shownMeasure());
  const confusion = $derived(confusionAt(signal, index, measure));
  const report = $derived(reportAt(signal, index, measure));
  const note = $derived(
    [
      ...(cut.signals.length > 1 ? [signal.name] : []),
      measure === 'weight' ? 'Weighted yields' : `Unweighted ${EVENT_NAMES[shownEvents()]} events`,
    ].join(': '),
  );
</script>

<Panel title="Confusion matrix" note="At {cut.score}">
  {#snippet actions()}
    <CompareModels />
    <MeasureTabs />
  {/snippet}
  <p class="hint">{note}</p>
  {#if comparesModels()}<OverlaidConfusion />{:else}
    <table class="facts">
      <thead>
        <tr>
          <th>True class</th>
          <th class="cell" title="Called signal">Passes</th>
          <th class="cell" title="Called background">Fails</th>
          <th title="For signal, the purity">Precision</th>
          <th>Recall</th>
          <th>F1</th>
        </tr>
      </thead>
      <tbody>
        {#each CLASSES as [group, color] (group)}
          {const { precision, recall, f1, support } = $derived(report[group])}
          <tr>
            <th scope="row">{capitalised(group)}</th>
            {#each [confusion[group].passed, confusion[group].failed] as count, side (side)}
              <td class="cell" style:background={withOpacity(color, 0.45 * boundedShare(count, support))}>
                <strong>{formatNumber(count)}</strong><br /><span class="hint">
                  {formatPercent(boundedShare(count, support))}
                </span>
              </td>
            {/each}
            <td>{formatFixed(precision, 3)}</td>
            <td>{formatFixed(recall, 3)}</td>
            <td>{formatFixed(f1, 3)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="hint">
      {measure === 'weight' ? 'Weighted' : 'Unweighted'} accuracy
      <strong>{formatPercent(report.accuracy)}</strong>
      (95% interval {report.accuracyInterval.map((end) => formatPercent(end)).join(' to ')}), against
      {formatPercent(report.majorityRate)} for always naming the commoner class. Balanced accuracy
      <strong>{formatPercent(report.balancedAccuracy)}</strong>.
    </p>{/if}
</Panel>

<style>
  .facts .cell {
    width: 22%;
    text-align: center;
  }

  td.cell {
    border: 1px solid var(--line);
    line-height: 16px;
    --muted: var(--text);
  }

  :global(.stale) td.cell {
    background: none !important;
  }

  p strong {
    color: var(--text);
  }
</style>

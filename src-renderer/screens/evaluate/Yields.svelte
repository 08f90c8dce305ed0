<script lang="ts">
  import { cutIndex, efficiencyAt, totalOf } from '../../../src-main/contract/cuts.ts';
  import type { CutTable, SampleSums } from '../../../src-main/contract/performance.ts';
  import {
    FEWEST_EFFECTIVE_EVENTS,
    type Hypothesis,
    outcomeAt,
    yieldAt,
  } from '../../../src-main/contract/significance.ts';
  import Name from '../../controls/Name.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Swatch from '../../controls/Swatch.svelte';
  import { cut } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { BACKGROUND, SIGNAL } from '../../theme/colors.ts';
  import {
    formatCount,
    formatEstimate,
    formatFixed,
    formatNumber,
    formatPercent,
  } from '../../theme/format.ts';

  const { table, signals, signal }: { table: CutTable; signals: Hypothesis[]; signal: Hypothesis } = $props();
  const { systematic } = $derived(session.analysis.evaluation);
  const index = $derived(cutIndex(table, cut.score));

  const samples = $derived.by(() => {
    const total = { ...signal.background, name: 'All background', signal: false, scale: 1 };
    return signal.samples.filter(({ signal }) => !signal).length > 1
      ? [...signal.samples, total]
      : signal.samples;
  });

  /** A sample that a label splits appears once for each class. */
  function nameOf(sample: SampleSums): string {
    const twice = table.samples.filter(({ name }) => name === sample.name).length > 1;
    return twice ? `${sample.name} (${sample.signal ? 'S' : 'B'})` : sample.name;
  }
</script>

<Panel title="Yields" note="At {cut.score}, scaled to the whole samples">
  <table class="facts">
    <thead>
      <tr>
        <th>Sample</th>
        <th>Before</th>
        <th>After</th>
        <th>Efficiency</th>
        <th title="The effective number of simulated events that pass">Effective</th>
      </tr>
    </thead>
    <tbody>
      {#each samples as sample, row (row)}
        {const { value, error, effective } = $derived(yieldAt(sample, index, sample.scale))}
        <tr>
          <td class="name">
            <span class="row">
              <Swatch color={sample.signal ? SIGNAL : BACKGROUND} /><Name text={nameOf(sample)} />
            </span>
          </td>
          <td>{formatNumber(totalOf(sample.weight) * sample.scale)}</td>
          <td>{formatEstimate(value, error)}</td>
          <td>{formatPercent(efficiencyAt(sample, index).value)}</td>
          <td class={{ few: effective < FEWEST_EFFECTIVE_EVENTS }}>{formatCount(effective)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
  <table class="facts">
    <thead>
      <tr><th>Signal</th><th>Cut</th><th>Purity</th><th>S/√B</th><th>Asimov Z</th></tr>
    </thead>
    <tbody>
      {#each signals as hypothesis (hypothesis.name)}
        {const score = $derived(cut.scoreFor(hypothesis.name))}
        {const outcome = $derived(outcomeAt(hypothesis, cutIndex(table, score), systematic))}
        <tr>
          <td class="name truncate" title={hypothesis.name}>{hypothesis.name}</td>
          <td>{score}</td>
          <td>{formatPercent(outcome.purity)}</td>
          <td>{formatFixed(outcome.sOverRootB, 2)}</td>
          {const few = $derived(outcome.background.effective < FEWEST_EFFECTIVE_EVENTS)}
          <td
            class={{ few }}
            title={few ? 'Too few background events pass for this to be trusted' : undefined}
          >
            <strong>{formatFixed(outcome.significance, 2)}{few ? '?' : ''}</strong>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <p class="hint">
    Z allows for the error on the simulated background{systematic > 0 ? ' and its systematic' : ''}; S/√B does
    not.
  </p>
</Panel>

<style>
  .few {
    color: var(--warning);
    font-weight: 600;
  }
</style>

<script lang="ts">
  import { cutIndex, efficiencyAt, totalOf } from '../../../src-main/statistics/cuts.ts';
  import type { CutTable } from '../../../src-main/contract/performance.ts';
  import { MIN_EFFECTIVE_EVENTS, outcomeAt } from '../../../src-main/statistics/significance.ts';
  import {
    byProcess,
    classYieldAt,
    type Hypothesis,
    type ProcessSums,
    processYieldAt,
  } from '../../../src-main/statistics/yields.ts';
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

  const processes = $derived(byProcess(signal.samples));
  const rows = $derived.by(() => {
    const own = processes.map((sample) => ({ sample, after: processYieldAt(sample, index) }));
    const total = {
      sample: { ...signal.background, name: 'All background', signal: false, samples: [] },
      after: classYieldAt(signal, 'background', index),
    };
    return processes.filter(({ signal }) => !signal).length > 1 ? [...own, total] : own;
  });

  /** A process that a label splits appears once for each class. */
  function nameOf({ name, signal }: ProcessSums): string {
    const twice = processes.filter((other) => other.name === name).length > 1;
    return twice ? `${name} (${signal ? 'S' : 'B'})` : name;
  }
</script>

<Panel title="Yields" note="At {cut.score}, weighted and scaled to the whole samples">
  <table class="facts">
    <thead>
      <tr>
        <th>{table.samples.some(({ group, process }) => group ?? process) ? 'Process' : 'Sample'}</th>
        <th>Before</th>
        <th>After</th>
        <th>Efficiency</th>
        <th title="The effective number of simulated events that pass">Effective</th>
      </tr>
    </thead>
    <tbody>
      {#each rows as { sample, after: { value, error, effective } }, row (row)}
        <tr>
          <td class="name">
            <span class="row">
              <Swatch color={sample.signal ? SIGNAL : BACKGROUND} /><Name text={nameOf(sample)} />
            </span>
          </td>
          <td>{formatNumber(totalOf(sample.weight))}</td>
          <td>{formatEstimate(value, error)}</td>
          <td>{formatPercent(totalOf(sample.weight) > 0 ? efficiencyAt(sample, index).value : null)}</td>
          <td class={{ few: effective < MIN_EFFECTIVE_EVENTS }}>{formatCount(effective)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
  <table class="facts">
    <thead>
      <tr>
        <th>Signal</th><th>Cut</th><th>Purity</th><th>S/√B</th><th
          title="Asimov, without the error on the simulated background"
        >
          Z, no MC error
        </th><th>Asimov Z</th>
      </tr>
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
          {const few = $derived(outcome.background.effective < MIN_EFFECTIVE_EVENTS)}
          <td class={{ few }}>{formatFixed(outcome.significanceWithoutMcError, 2)}</td>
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
    The Asimov Z allows for the simulation's (MC) error, which in each sample is at least that of one event.
    {systematic > 0 ? 'Both Z allow for the systematic, and S/√B does not.' : ''}
  </p>
</Panel>

<style>
  .few {
    color: var(--warning);
    font-weight: 600;
  }
</style>

<script lang="ts">
  import { sum } from 'd3';
  import { totalOf } from '../../../src-main/statistics/cuts.ts';
  import { ownValue, withoutKey } from '../../../src-main/contract/evaluation.ts';
  import type { Evaluation } from '../../../src-main/contract/analysis.ts';
  import type { CutTable } from '../../../src-main/contract/performance.ts';
  import { byProcess, expectedSamples, signalGroups } from '../../../src-main/statistics/yields.ts';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Section from '../../controls/Section.svelte';
  import { editEvaluation } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { formatNumber } from '../../theme/format.ts';

  const { table }: { table: CutTable } = $props();
  const { evaluation } = $derived(session.analysis);

  type Group = 'signal' | 'background';

  const samples = $derived(
    byProcess(expectedSamples(table, evaluation)).map(({ name, signal, weight, samples }) => ({
      name,
      parts: samples.map((sample) => sample.name),
      group: signal ? 'signal' : 'background',
      events: totalOf(weight),
    })),
  );
  const samplesOf = (wanted: Group): typeof samples => samples.filter(({ group }) => group === wanted);
  const signals = $derived(samplesOf('signal'));
  /** A sample with both classes lends its name to its signal. */
  const namedIn = (group: Group): typeof samples =>
    samplesOf(group).filter(
      ({ name }) => group === 'signal' || signals.every((other) => other.name !== name),
    );

  function withTotal({ expected }: Evaluation, group: Group, events: number | null): Evaluation['expected'] {
    const totals = { signal: null, background: null, ...expected, [group]: events };
    return (totals.signal ?? totals.background) === null ? null : totals;
  }

  function typeTotal(group: Group, events: number | null): Promise<void> {
    const names = namedIn(group).flatMap(({ name, parts }) => [
      name,
      ...(table.samples.some((own) => own.process) ? [] : parts),
    ]);
    return session.edit(({ evaluation }) => ({
      evaluation: {
        ...evaluation,
        expected: withTotal(evaluation, group, events),
        sampleYields: names.reduce(withoutKey, evaluation.sampleYields),
      },
    }));
  }

  /** A total that was typed would no longer be true, so the other samples are given their shares of it. */
  function typeOwn(group: Group, name: string, events: number | null): Promise<void> {
    const shares = namedIn(group)
      .filter((sample) => sample.events > 0)
      .map((sample) => [sample.name, Number(sample.events.toPrecision(6))] as const);
    return session.edit(({ evaluation }) => {
      const kept = {
        ...(evaluation.expected?.[group] && Object.fromEntries(shares)),
        ...evaluation.sampleYields,
      };
      const sampleYields = events === null ? withoutKey(kept, name) : { ...kept, [name]: events };
      return { evaluation: { ...evaluation, expected: withTotal(evaluation, group, null), sampleYields } };
    });
  }
</script>

{#snippet field(
  title: string,
  name: string,
  value: number | null,
  events: number,
  type: (events: number | null) => unknown,
)}
  <Labelled label={title}>
    <NumberField
      label="Expected {name}"
      width={104}
      min={1e-9}
      placeholder={formatNumber(events)}
      {value}
      oncommit={type}
      onclear={() => type(null)}
    />
  </Labelled>
{/snippet}

<Section title="Expected yields" note="before the cut">
  {#each [['signal', 'Signal'], ['background', 'Background']] as const as [group, title] (group)}
    {const own = $derived(samplesOf(group))}
    {const named = $derived(namedIn(group))}
    {const typed = $derived(named.map(({ name }) => ownValue(evaluation.sampleYields, name)))}
    {#if own.length === 1 || group === 'background'}
      {const total = $derived(
        typed.some(Boolean) ? (own.length === 1 ? typed[0] : null) : evaluation.expected?.[group],
      )}
      {@render field(
        title,
        group,
        total ?? null,
        sum(own, ({ events }) => events),
        (events) => typeTotal(group, events),
      )}
    {/if}
    {#each own.length > 1 ? named : [] as { name, events }, at (name)}
      {@render field(name, name, typed[at] ?? null, events, (events) => typeOwn(group, name, events))}
    {/each}
  {/each}
  <Labelled label="Background systematic, %">
    <NumberField
      label="Background systematic in per cent"
      width={56}
      min={0}
      max={1000}
      value={Number((evaluation.systematic * 100).toPrecision(12))}
      oncommit={(percent) => editEvaluation({ systematic: percent / 100 })}
    />
  </Labelled>
  {#if signalGroups(table.samples).length > 1}
    <Checkbox
      label="Sum the signal samples"
      checked={evaluation.sumSignals}
      onchange={(sumSignals) => editEvaluation({ sumSignals })}
    />
  {/if}
</Section>

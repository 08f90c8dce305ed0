<script lang="ts">
  import { totalOf } from '../../../src-main/contract/cuts.ts';
  import type { CutTable } from '../../../src-main/contract/performance.ts';
  import { hypotheses } from '../../../src-main/contract/significance.ts';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Section from '../../controls/Section.svelte';
  import { cut, editEvaluation } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { formatNumber } from '../../theme/format.ts';

  const { table }: { table: CutTable } = $props();
  const { evaluation } = $derived(session.analysis);

  const fromWeights = $derived.by(() => {
    const all = hypotheses(table, { ...evaluation, expected: null });
    const { signal, background } = all.find(({ name }) => name === cut.signal) ?? all[0];
    const rounded = (sums: number[]): number => Number(totalOf(sums).toPrecision(6));
    return { signal: rounded(signal.weight), background: rounded(background.weight) };
  });

  const expect = (group: 'signal' | 'background', events: number): Promise<void> =>
    session.edit(({ evaluation }) => ({
      evaluation: { ...evaluation, expected: { ...(evaluation.expected ?? fromWeights), [group]: events } },
    }));
</script>

<Section title="Expected yields" note="before the cut">
  {#each [['signal', 'Signal'], ['background', 'Background']] as const as [group, label] (group)}
    <Labelled {label}>
      <NumberField
        label="Expected {group}"
        width={104}
        min={1e-9}
        placeholder={formatNumber(fromWeights[group])}
        value={evaluation.expected?.[group] ?? null}
        oncommit={(events) => expect(group, events)}
        onclear={() => editEvaluation({ expected: null })}
      />
    </Labelled>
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
  {#if table.samples.filter(({ signal }) => signal).length > 1}
    <Checkbox
      label="Sum the signal samples"
      checked={evaluation.sumSignals}
      onchange={(sumSignals) => editEvaluation({ sumSignals })}
    />
  {/if}
</Section>

<script lang="ts">
  import type { WorkingPoint } from '../../../src-main/contract/evaluation.ts';
  import type { CutTable } from '../../../src-main/contract/performance.ts';
  import { hypotheses } from '../../../src-main/contract/significance.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import { cut, editEvaluation } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';

  const { table }: { table: CutTable } = $props();
  const { evaluation } = $derived(session.analysis);
  const { workingPoint } = $derived(evaluation);
  const signals = $derived(hypotheses(table, evaluation).map(({ name }) => ({ value: name, label: name })));

  function choose(kind: WorkingPoint['kind']): Promise<void> {
    if (kind === 'score') return cut.set(cut.score);
    return editEvaluation({ workingPoint: kind === 'efficiency' ? { kind, efficiency: 0.5 } : { kind } });
  }
</script>

<Section title="Cut on the score">
  {#if signals.length > 1}
    <Labelled label="Signal">
      <Select
        label="Signal"
        width={168}
        value={(signals.find(({ value }) => value === cut.signal) ?? signals[0]).value}
        options={signals}
        onchange={(name) => (cut.signal = name)}
      />
    </Labelled>
  {/if}
  <Labelled label="Choose">
    <Select
      label="How the cut is chosen"
      width={168}
      value={workingPoint.kind}
      options={[
        { value: 'auto', label: 'Automatically' },
        { value: 'significance', label: 'Best significance' },
        { value: 'efficiency', label: 'By signal efficiency' },
        { value: 'score', label: 'By hand' },
      ]}
      onchange={choose}
    />
  </Labelled>
  {#if workingPoint.kind === 'efficiency'}
    <Labelled label="Signal efficiency">
      <NumberField
        label="Signal efficiency"
        min={0.001}
        max={1}
        value={workingPoint.efficiency}
        oncommit={(efficiency) => editEvaluation({ workingPoint: { kind: 'efficiency', efficiency } })}
      />
    </Labelled>
  {/if}
  <Labelled label="Score at least">
    <NumberField
      label="Score at least"
      min={0}
      max={1}
      value={cut.score}
      oncommit={(score) => cut.set(score)}
    />
  </Labelled>
  <p class="hint">
    {#if workingPoint.kind === 'score'}
      Drag the cut in any plot of the score.
    {:else}
      {cut.choice.loading ? 'Choosing the cut…' : cut.choice.value?.reason}
    {/if}
  </p>
  <InlineError message={cut.choice.error && `No cut was chosen. ${cut.choice.error}`}>
    <Button small onclick={() => cut.choice.retry()}>Retry</Button>
  </InlineError>
</Section>

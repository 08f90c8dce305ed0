<script lang="ts">
  import { targetKind } from '../../session/target.ts';
  import type { TrainingEstimate } from '../../../src-main/contract/model/details.ts';
  import Button from '../../controls/Button.svelte';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import { overview } from '../../session/data.ts';
  import { findLearner, learners } from '../../session/models.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { learns } from '../../../src-main/contract/target.ts';
  import { formatCount, formatDuration } from '../../theme/format.ts';
  import { editSettings } from './view.svelte.ts';

  const { estimate }: { estimate: TrainingEstimate | undefined } = $props();
  const WORTH_A_WARNING = 5;

  const name = $derived(session.analysis.learner);
  const events = $derived(
    overview.value ? overview.value.train.signal.rows + overview.value.train.background.rows : 0,
  );
</script>

<Section title="Learner">
  <Select
    label="Learner"
    value={name}
    options={(learners.value ?? [])
      .filter((learner) => learner.name === name || learns(learner, targetKind()))
      .map(({ name, title }) => ({ value: name, label: title }))}
    onchange={(learner) => session.edit({ learner })}
  />
  <p class="hint">{findLearner(name)?.summary}</p>
  {#if estimate && estimate.seconds > WORTH_A_WARNING}
    <p class="hint">Training will take roughly {formatDuration(estimate.seconds)}.</p>
  {/if}
  {#if estimate?.subsample}
    <div class="warning stack">
      <p>{estimate.subsample.message}</p>
      <Button small onclick={() => editSettings(name, (values) => ({ ...values, events }))}>
        Use all {formatCount(events)} events
      </Button>
    </div>
  {/if}
</Section>

<style>
  .warning {
    align-items: start;
    gap: 8px;
    padding: 8px;
    border-radius: var(--radius);
    background: var(--warning-wash);
    font-size: var(--small);
    line-height: 16px;
  }
</style>

<script lang="ts">
  import { isOffered, targetKind } from '../../session/target.ts';
  import { type Axis, MAX_BATCH } from '../../../src-main/contract/runs/tune.ts';
  import type { Method } from '../../../src-main/contract/settings.ts';
  import { figureTitle, isPointMetric, workingPointText } from '../../../src-main/contract/working-points.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import TextField from '../../controls/TextField.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { findMetric, metrics } from '../../session/models.svelte.ts';
  import RunElsewhere from '../../session/RunElsewhere.svelte';
  import { session } from '../../session/session.svelte.ts';
  import { judges } from '../../../src-main/contract/target.ts';
  import { axisText, editForm, formOf, parseAxis, suggestedAxis, tuning } from './search.svelte.ts';

  const { learner }: { learner: Method } = $props();
  const form = $derived(formOf(learner));
  const aim = $derived(findMetric(form.metric)?.direction === -1 ? 'Minimise' : 'Maximise');
  /** A formula or a mistag rate is offered once it chooses the cut. */
  const ownMetrics = $derived(
    [...new Set([form.metric, workingPointText(session.analysis.evaluation.workingPoint)])]
      .filter((name) => isPointMetric(name) && !findMetric(name))
      .map((value) => ({ value, label: figureTitle(value) })),
  );
  const settings = $derived(Object.entries(learner.settings).filter(([, setting]) => isOffered(setting)));

  function setAxis(name: string, axis: Axis | null): void {
    const entries = Object.entries({ ...form.over, [name]: axis });
    const over = Object.fromEntries(entries.filter((entry): entry is [string, Axis] => entry[1] !== null));
    editForm(learner, { over });
  }
</script>

{#snippet batch()}
  {#if form.search === 'bayes'}
    <Labelled label="Trials at a time">
      <NumberField
        label="Trials at a time"
        integer
        min={1}
        max={MAX_BATCH}
        value={form.batch ?? 1}
        oncommit={(count) => editForm(learner, { batch: count > 1 ? count : undefined })}
      />
    </Labelled>
  {/if}
{/snippet}

<Section title="Search">
  {#snippet actions()}
    <CopyCommand task={tuning} />
    <RunElsewhere task={tuning} fields={batch} />
    <Button small disabled={!tuning.ready || tuning.running} onclick={() => tuning.start()}>Tune</Button>
  {/snippet}
  <Labelled label="Method">
    <Tabs
      segmented
      label="Search method"
      bind:value={() => form.search, (search) => editForm(learner, { search })}
      options={[
        { value: 'bayes', label: 'Bayesian' },
        { value: 'random', label: 'Random' },
        { value: 'grid', label: 'Grid' },
      ]}
    />
  </Labelled>
  <Labelled label={aim}>
    <Select
      label={aim}
      width={176}
      value={form.metric}
      options={[
        ...(metrics.value ?? [])
          .filter((metric) => judges(metric, targetKind()))
          .map(({ name, title }) => ({ value: name, label: title })),
        ...ownMetrics,
      ]}
      onchange={(metric) => editForm(learner, { metric })}
    />
  </Labelled>
  <Labelled label="Trials">
    <NumberField
      label="Trials"
      integer
      min={1}
      max={1000}
      value={form.trials}
      oncommit={(trials) => editForm(learner, { trials })}
    />
  </Labelled>
  {#if form.batch}{@render batch()}{/if}
  <Labelled label="Folds">
    <NumberField
      label="Folds"
      integer
      min={2}
      max={100}
      value={form.folds}
      oncommit={(folds) => editForm(learner, { folds })}
    />
  </Labelled>
</Section>

{#snippet axes(shared: boolean)}
  {#each settings.filter(([, { group }]) => (group !== undefined) === shared) as [name, setting] (name)}
    {const axis = $derived(form.over[name] as Axis | undefined)}
    <Checkbox
      label={setting.label}
      checked={axis !== undefined}
      onchange={(ticked) => setAxis(name, ticked ? suggestedAxis(setting) : null)}
    />
    {#if axis}
      <div class="axis row">
        <TextField
          label="Values of {setting.label}"
          value={axisText(axis, setting)}
          oncommit={(text) => setAxis(name, parseAxis(text, setting, axis))}
        />
        {#if 'low' in axis}
          <Button
            kind="quiet"
            aria-label="Search {setting.label} on a log scale"
            disabled={axis.low <= 0}
            pressed={axis.scale === 'log'}
            onclick={() => setAxis(name, { ...axis, scale: axis.scale === 'log' ? 'linear' : 'log' })}
          >
            Log
          </Button>
        {/if}
      </div>
    {/if}
  {/each}
{/snippet}

<Section title="Settings to search">
  <p class="hint">Give a range, such as 2 .. 8, or a list, such as 1, 3, 8.</p>
  {@render axes(false)}
</Section>
<Section title="Shared settings" folded>{@render axes(true)}</Section>

<style>
  .axis {
    align-items: start;
    gap: 4px;
    margin: -4px 0 0 20px;
  }
</style>

<script lang="ts">
  import { untrack } from 'svelte';
  import { chosenFeatures } from '../../../../src-main/contract/analysis.ts';
  import { learnerChoice } from '../../../../src-main/contract/runs/train.ts';
  import Button from '../../../controls/Button.svelte';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Section from '../../../controls/Section.svelte';
  import Select from '../../../controls/Select.svelte';
  import SettingsForm from '../../../controls/SettingsForm.svelte';
  import Table from '../../../controls/Table.svelte';
  import { findLearner, learners } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';

  const { value, name, onclose }: { value: number; name: string; onclose(): void } = $props();
  const { analysis } = session;
  const saved = untrack(() => analysis.category?.own.find((own) => own.value === value));
  const offered = chosenFeatures(analysis).filter((feature) => feature !== analysis.category?.column);
  let choice = $state.raw(saved?.choice);
  let features = $state.raw(offered.filter((feature) => saved?.features?.includes(feature) ?? true));

  const tick = (feature: string, ticked: boolean): unknown =>
    (features = offered.filter((other) => (other === feature ? ticked : features.includes(other))));

  async function save(): Promise<void> {
    const own = { value, choice, features: features.length < offered.length ? features : undefined };
    await session.edit(({ category }) => {
      const others = category?.own.filter((other) => other.value !== value) ?? [];
      return {
        category: category && { ...category, own: (own.choice ?? own.features) ? [...others, own] : others },
      };
    });
    onclose();
  }
</script>

{#snippet box(feature: string)}
  <Checkbox
    label={feature}
    checked={features.includes(feature)}
    onchange={(ticked) => tick(feature, ticked)}
  />
{/snippet}

<Dialog title="Category {name}" {onclose} width={440}>
  <Labelled label="Learner">
    <Select
      label="Learner of this category"
      width={240}
      value={choice?.learner ?? null}
      options={[
        { value: null, label: 'The same as the others' },
        ...(learners.value ?? []).map((learner) => ({ value: learner.name, label: learner.title })),
      ]}
      onchange={(learner) => (choice = learner === null ? undefined : learnerChoice(analysis, learner))}
    />
  </Labelled>
  {#if choice}
    {const { learner, settings } = $derived(choice)}
    <Section title="Settings" folded>
      <SettingsForm
        declarations={findLearner(learner)?.settings ?? {}}
        values={settings}
        onchange={(update) => (choice = { learner, settings: update(settings) })}
      />
    </Section>
  {/if}
  <Table
    label="Features of this category"
    search="Search the ticked features"
    rows={offered}
    key={(feature) => feature}
    maxRows={8}
    columns={[{ title: 'Features', value: (feature) => feature, cell: box, grow: true }]}
  />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={features.length === 0} onclick={save}>Apply</Button>
  {/snippet}
</Dialog>

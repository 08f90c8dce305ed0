<script lang="ts">
  import { groups, sort } from 'd3';
  import { isOffered } from '../../session/target.ts';
  import type { Method } from '../../../src-main/contract/settings.ts';
  import Section from '../../controls/Section.svelte';
  import SettingsForm from '../../controls/SettingsForm.svelte';
  import { session } from '../../session/session.svelte.ts';
  import { editSettings } from './view.svelte.ts';

  const { learner }: { learner: Method } = $props();
  const values = $derived(session.analysis.settings[learner.name] ?? {});
  // A regression's loss decides what is predicted, so it comes first.
  const offered = $derived(
    sort(
      Object.entries(learner.settings).filter(([name, setting]) => isOffered(setting) || name in values),
      ([, { target }]) => Number(target !== 'regression'),
    ),
  );
</script>

{#each groups(offered, ([, { group }]) => group) as [group, settings] (`${learner.name} ${group}`)}
  {const changed = $derived(settings.filter(([name]) => name in values).length)}
  <Section
    title={group ?? 'Settings'}
    folded={group !== undefined}
    note={changed > 0 ? `${changed} changed` : ''}
  >
    <SettingsForm
      declarations={Object.fromEntries(settings)}
      {values}
      onchange={(update) => editSettings(learner.name, update)}
    />
  </Section>
{/each}

<script lang="ts">
  import { groups } from 'd3';
  import type { Method } from '../../../src-main/contract/settings.ts';
  import Section from '../../controls/Section.svelte';
  import SettingsForm from '../../controls/SettingsForm.svelte';
  import { session } from '../../session/session.svelte.ts';
  import { editSettings } from './view.svelte.ts';

  const { learner }: { learner: Method } = $props();
  const values = $derived(session.analysis.settings[learner.name] ?? {});
</script>

{#each groups(Object.entries(learner.settings), ([, { group }]) => group) as [group, settings] (`${learner.name} ${group}`)}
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

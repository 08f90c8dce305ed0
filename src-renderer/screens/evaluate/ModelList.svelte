<script lang="ts">
  import Checkbox from '../../controls/Checkbox.svelte';
  import Section from '../../controls/Section.svelte';
  import Swatch from '../../controls/Swatch.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { models } from '../../session/models.svelte.ts';
  import { formatFixed } from '../../theme/format.ts';
  import { shownEvents } from './measured.ts';
  import { type Events, view } from './view.svelte.ts';

  const listed = $derived(models.ranked);
  const options: { value: Events; label: string }[] = $derived([
    ...(models.focused?.result.test ? [{ value: 'test' as const, label: 'Test' }] : []),
    { value: 'train', label: 'Training' },
    { value: 'outOfFold', label: 'Out of fold' },
  ]);
</script>

<Section title="Models" note={listed.length > 1 ? 'Click to study, tick to overlay' : ''}>
  <ul>
    {#each listed as model (model.id)}
      {const color = $derived(models.overlaid.find(({ id }) => id === model.id)?.color)}
      {const focused = $derived(model.id === models.focused?.id)}
      <li class={['row', { focused }]}>
        <Checkbox
          bare
          label="Overlay {model.title}"
          checked={color !== undefined}
          disabled={focused}
          onchange={(shown) => models.overlay(model, shown)}
        />
        <button
          class="row grow"
          aria-pressed={focused}
          title={model.title}
          onclick={() => models.focus(model)}
        >
          <Swatch {color} />
          <span class="truncate grow">{model.title}</span>
          <ModelBadges {model} />
          <span class="muted number">{formatFixed(model.result.test?.auc, 4)}</span>
        </button>
      </li>
    {/each}
  </ul>
</Section>
{#if ['overview', 'cut', 'validation'].includes(view.tab)}
  <Section title="Events">
    <Tabs
      segmented
      label="Events"
      value={shownEvents()}
      {options}
      onchange={(events) => (view.events = events)}
    />
    <Checkbox label="Plot the raw decision score" checked={view.raw} onchange={(raw) => (view.raw = raw)} />
  </Section>
{/if}

<style>
  ul {
    max-height: 30vh;
    margin: 0 -8px -8px;
    overflow: auto;
    padding: 0;
  }

  li {
    padding: 0 8px;
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  li.focused {
    background: var(--selected);
  }

  button {
    gap: 6px;
    height: 28px;
    text-align: left;
  }
</style>

<script lang="ts" module>
  import { remembered } from '../../session/remembered.svelte.ts';

  const look = remembered('evaluate.models', { searched: '' });
</script>

<script lang="ts">
  import Checkbox from '../../controls/Checkbox.svelte';
  import { reveal } from '../../controls/reveal.ts';
  import SearchField, { matches } from '../../controls/SearchField.svelte';
  import Section from '../../controls/Section.svelte';

  import Tabs from '../../controls/Tabs.svelte';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import ModelName from '../../session/ModelName.svelte';
  import { isAlike, models, settingsText } from '../../session/models.svelte.ts';
  import { mainFigure } from '../../../src-main/statistics/comparison.ts';
  import { formatFigure } from '../../theme/format.ts';
  import { shownEvents } from './measured.ts';
  import { type Events, view } from './view.svelte.ts';

  const { tab }: { tab: typeof view.tab } = $props();

  const LONG_LIST = 12;
  const listed = $derived(
    models.ranked.filter(
      (model) =>
        models.all.length <= LONG_LIST || matches(`${model.title} ${settingsText(model)}`, look.searched),
    ),
  );

  const options: { value: Events; label: string }[] = $derived([
    ...(models.focused?.result.test ? [{ value: 'test' as const, label: 'Test' }] : []),
    { value: 'train', label: 'Training' },
    { value: 'outOfFold', label: 'Out of fold' },
  ]);
</script>

<Section title="Models" note={models.all.length > 1 ? 'Click to study, tick to overlay' : ''}>
  {#if models.all.length > LONG_LIST}<SearchField label="Search models" bind:value={look.searched} />{/if}
  <ul>
    {#each listed as model (model.id)}
      {const focused = $derived(model.id === models.focused?.id)}
      {const figure = $derived(model.result.test && mainFigure(model.result.test))}
      <li class={['row', { focused }]} {@attach focused && reveal}>
        <Checkbox
          bare
          label="Overlay {model.title}"
          checked={models.overlaid.some(({ id }) => id === model.id)}
          disabled={focused || !isAlike(model, models.focused)}
          onchange={(shown) => models.overlay(model, shown)}
        />
        <button class="row grow" aria-pressed={focused} onclick={() => models.focus(model)}>
          <ModelName {model} />
          <ModelBadges {model} />
          <span class="muted number">
            {#if figure && !isAlike(model, models.focused)}{figure.title}{/if}
            {formatFigure(figure && figure.value)}
          </span>
        </button>
      </li>
    {/each}
  </ul>
</Section>
{#if ['overview', 'discriminant', 'cut', 'validation'].includes(tab)}
  <Section title="Events">
    <Tabs
      segmented
      label="Events"
      value={shownEvents()}
      {options}
      onchange={(events) => (view.events = events)}
    />
    {#if models.classifier && !(tab === 'overview' && models.classifier.result.discriminant)}<Checkbox
        label="Plot the raw decision score"
        checked={view.raw}
        onchange={(raw) => (view.raw = raw)}
      />{/if}
  </Section>
{/if}

<style>
  ul {
    /* Half a row shows that there are more. */
    max-height: calc(round(down, 30vh, 28px) + 14px);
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

<script lang="ts">
  import { SCORE, scoreNameFor, scoreNameSchema } from '../../../src-main/contract/apply.ts';
  import { parseInput } from '../../../src-main/contract/errors.ts';
  import { parseVariation, variationText } from '../../../src-main/contract/variations.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { chooseFiles } from '../../session/files.svelte.ts';
  import { models } from '../../session/models.svelte.ts';
  import { fileName } from '../../theme/format.ts';
  import { form } from './apply.svelte.ts';
  import NamesField from './NamesField.svelte';

  type Model = (typeof form.alongside)[number]['model'];

  const titleOf = (model: Model): string =>
    'path' in model
      ? fileName(model.path).replace(/\.json$/i, '')
      : (models.all.find(({ id }) => id === model.run)?.title ?? 'A deleted model');

  const add = (model: Model): unknown => form.alongside.push({ model, name: scoreNameFor(titleOf(model)) });
  const checkedName = (text: string): string => parseInput(scoreNameSchema, text.trim() || SCORE);

  const others = $derived(
    models.ranked.filter(({ id }) => form.modelFile !== null || id !== models.focused?.id),
  );
  // What is folded away still decides the output, so it is named.
  const note = $derived(
    [
      ...(form.name === SCORE && form.alongside.length === 0
        ? []
        : [form, ...form.alongside].map(({ name }) => name)),
      ...form.trees,
      ...form.variations.map(({ name }) => name),
      ...(form.bestPerEvent ? ['best'] : []),
    ].join(', '),
  );
</script>

<Section title="More models, trees and variations" {note} folded>
  <Labelled label="Name of the score">
    <TextField
      label="Name of the score"
      width={280}
      value={form.name}
      oncommit={(text) => (form.name = checkedName(text))}
    />
  </Labelled>
  {#each form.alongside as other, index (index)}
    {const title = $derived(titleOf(other.model))}
    <Labelled label={title}>
      <Button kind="quiet" small onclick={() => form.alongside.splice(index, 1)}>Remove</Button>
      <TextField
        label="Name of the score of {title}"
        width={280}
        value={other.name}
        oncommit={(text) => (other.name = checkedName(text))}
      />
    </Labelled>
  {/each}
  <Labelled label="In the same pass">
    {#if others.length > 0}
      <Select
        small
        label="Add a model"
        placeholder="Add a model…"
        width={160}
        value={null}
        options={others.map(({ id, title }) => ({ value: id, label: title }))}
        onchange={(run) => run && add({ run })}
      />
    {/if}
    <Button small onclick={async () => (await chooseFiles()).forEach((path) => add({ path }))}>
      Add model files…
    </Button>
  </Labelled>
  <NamesField label="Trees" placeholder="The usual ones, or such as Events*" bind:names={form.trees} />
  <NamesField
    label="Variations"
    placeholder="Such as jesUp=suffix:_jesUp"
    bind:names={
      () => form.variations.map(variationText), (texts) => (form.variations = texts.map(parseVariation))
    }
  />
  <Checkbox
    label="Mark the best candidate of each event"
    checked={form.bestPerEvent}
    onchange={(ticked) => (form.bestPerEvent = ticked)}
  />
  {#if form.bestPerEvent}
    <NamesField
      label="Columns that identify an event"
      placeholder="Those recognised, or such as run, event"
      bind:names={form.event}
    />
  {/if}
</Section>

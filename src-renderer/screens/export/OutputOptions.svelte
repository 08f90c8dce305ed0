<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Select from '../../controls/Select.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { chooseFolders } from '../../session/files.svelte.ts';
  import { isRegressor, models } from '../../session/models.svelte.ts';
  import { expandHome } from '../../session/paths.ts';
  import { form } from './apply.svelte.ts';
  import NamesField from './NamesField.svelte';

  const { columns, modelsCut, outDir }: { columns: string[]; modelsCut: number | null; outDir: string } =
    $props();
  // A regression has no cut. An option that is still on stays in sight, so that it can be turned off.
  const hasScore = $derived(form.modelFile !== null || !isRegressor(models.focused));
</script>

{#if form.output === 'each'}
  <Labelled label="Folder">
    <TextField
      label="Folder for the outputs"
      width={280}
      value={outDir}
      oncommit={async (text) => (form.outDir = (await expandHome(text.trim())) || null)}
    />
    <Button small onclick={async () => (form.outDir = (await chooseFolders()).at(0) ?? form.outDir)}>
      Choose…
    </Button>
  </Labelled>
  <Labelled label="Each output is">
    <Tabs
      segmented
      label="Each output is"
      bind:value={() => (form.copy ? 'copy' : 'friend'), (kind) => (form.copy = kind === 'copy')}
      options={[
        { value: 'friend', label: 'A friend, with only the scores' },
        { value: 'copy', label: 'A copy, with the scores added' },
      ]}
    />
  </Labelled>
{:else}
  <Labelled label="Format">
    <Tabs
      segmented
      label="Format"
      bind:value={form.format}
      options={[
        { value: 'csv', label: 'CSV' },
        { value: 'parquet', label: 'Parquet' },
        { value: 'root', label: 'ROOT friend tree' },
      ]}
    />
  </Labelled>
{/if}
{#if !(form.output === 'each' && form.copy)}
  <NamesField
    label="Columns to copy"
    placeholder="Names or patterns, such as event, jet_*"
    bind:names={form.keep}
  />
{/if}
{#if form.output === 'merged' && (hasScore || form.idColumn !== null)}
  <Labelled label="List each class's IDs in a text file">
    <Select
      label="ID column"
      width={160}
      value={form.idColumn}
      options={[{ value: null, label: 'No lists' }, ...columns.map((name) => ({ value: name, label: name }))]}
      onchange={(column) => (form.idColumn = column)}
    />
  </Labelled>
  {#if form.idColumn !== null && !form.marks}
    <p class="hint">The lists are split at the model's own cut, unless you give another below.</p>
  {/if}
{/if}
{#if form.output === 'shapley'}
  <Checkbox
    label="Add each value's error, which is 0 for trees"
    checked={form.errors}
    onchange={(errors) => (form.errors = errors)}
  />
{:else if hasScore || form.marks || form.addRaw}
  <div class="row">
    <Checkbox
      label="Mark the events that pass a cut"
      checked={form.marks}
      onchange={(marks) => Object.assign(form, { marks, threshold: null })}
    />
    {#if form.marks}
      <NumberField
        label="Cut on the score"
        min={0}
        max={1}
        value={form.threshold ?? modelsCut}
        onclear={() => (form.threshold = null)}
        oncommit={(score) => (form.threshold = score)}
      />
    {/if}
    <span class="grow"></span>
    <Checkbox
      label="Add the raw decision score"
      checked={form.addRaw}
      onchange={(addRaw) => (form.addRaw = addRaw)}
    />
  </div>
{/if}

<script lang="ts">
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Select from '../../controls/Select.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { form } from './apply.svelte.ts';

  const { columns, modelsCut }: { columns: string[]; modelsCut: number | null } = $props();
</script>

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
<Labelled label="Columns to copy">
  <TextField
    label="Columns to copy"
    width={280}
    placeholder="Names or patterns, such as event, jet_*"
    value={form.keep.join(', ')}
    oncommit={(text) =>
      (form.keep = text
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean))}
  />
</Labelled>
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

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import {
    DEFAULT_STRENGTH,
    type Flat,
    FLAT_CLASSES,
    MAX_FLAT_VARIABLES,
    MAX_STRENGTH,
  } from '../../../src-main/contract/flat.ts';
  import Button from '../../controls/Button.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import Name from '../../controls/Name.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import { reveal } from '../../controls/reveal.ts';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import { session } from '../../session/session.svelte.ts';
  import { capitalised } from '../../theme/format.ts';
  import ColumnPicker from '../data/ColumnPicker.svelte';
  import { singleNumbers } from '../data/columns.ts';

  const { flat } = $derived(session.analysis);
  const variables = $derived(flat?.variables ?? []);

  const edit = (change: (flat: Flat) => Partial<Flat>): Promise<void> =>
    session.edit(({ flat: now }) => {
      const before = now ?? { variables: [], classes: FLAT_CLASSES[0], strength: DEFAULT_STRENGTH };
      const next = { ...before, ...change(before) };
      return { flat: next.variables.length > 0 ? next : null };
    });
</script>

<Section title="Flat score" folded={!flat}>
  {#each variables as variable (variable)}
    <div class="row" {@attach reveal}>
      <span class="row grow"><Name text={variable} /></span>
      <Button
        small
        kind="quiet"
        icon={X}
        label="Stop being flat in {variable}"
        onclick={() => edit((now) => ({ variables: now.variables.filter((other) => other !== variable) }))}
      />
    </div>
  {:else}
    <p class="hint">A cut on a flat score keeps the shape of a mass, or of any one or two variables.</p>
  {/each}
  {#if variables.length < MAX_FLAT_VARIABLES}
    <ColumnPicker
      label="Variable to be flat in"
      shown="Add a variable"
      columns={singleNumbers().filter((name) => !variables.includes(name))}
      onpick={(name) => edit((now) => ({ variables: [...now.variables, name] }))}
    />
  {/if}
  {#if flat}
    <Labelled label="Flat for">
      <Select
        label="Flat for"
        width={120}
        value={flat.classes}
        options={FLAT_CLASSES.map((value) => ({ value, label: capitalised(value) }))}
        onchange={(classes) => edit(() => ({ classes }))}
      />
    </Labelled>
    <Labelled label="Strength">
      <NumberField
        label="Strength"
        min={0}
        max={MAX_STRENGTH}
        value={flat.strength}
        oncommit={(strength) => edit(() => ({ strength }))}
      />
    </Labelled>
  {/if}
</Section>

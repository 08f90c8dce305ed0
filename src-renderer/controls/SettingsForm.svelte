<script lang="ts">
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import {
    parseSetting,
    type SettingDeclarations,
    type SettingValue,
    type SettingValues,
  } from '../../src-main/contract/settings.ts';
  import Button from './Button.svelte';
  import Checkbox from './Checkbox.svelte';
  import Labelled from './Labelled.svelte';
  import Select from './Select.svelte';
  import TextField from './TextField.svelte';

  interface Props {
    declarations: SettingDeclarations;
    /** Only those that differ from their defaults. */
    values: SettingValues;
    /** Gets the change as a function, to apply to the newest values. */
    onchange(update: (values: SettingValues) => SettingValues): unknown;
  }

  const { declarations, values, onchange }: Props = $props();

  function set(name: string, given: SettingValue): unknown {
    const setting = declarations[name];
    const value = parseSetting(setting.label, setting, given);
    return onchange((current) => {
      const others = Object.fromEntries(Object.entries(current).filter(([key]) => key !== name));
      return String(value) === String(setting.default) ? others : { ...others, [name]: value };
    });
  }
</script>

<div class="stack">
  {#each Object.entries(declarations) as [name, setting] (name)}
    {const { label, help } = $derived(setting)}
    {const value = $derived(values[name] ?? setting.default)}
    {const change = $derived((given: SettingValue) => set(name, given))}
    <Labelled {label} {help}>
      {#if name in values}
        <Button
          kind="quiet"
          small
          icon={RotateCcw}
          label="Reset to {setting.default}"
          onclick={() => change(setting.default)}
        />
      {/if}
      {#if setting.type === 'switch'}
        <Checkbox {label} bare checked={value === true} onchange={change} />
      {:else if setting.type === 'choice'}
        {const options = $derived(setting.choices.map((choice) => ({ value: choice, label: choice })))}
        <Select {label} {value} {options} onchange={change} />
      {:else}
        <TextField
          {label}
          value={String(value)}
          width={setting.type === 'numbers' ? 120 : 80}
          oncommit={change}
        />
      {/if}
    </Labelled>
  {/each}
</div>

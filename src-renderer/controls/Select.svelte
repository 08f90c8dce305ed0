<script lang="ts" generics="Value">
  import type { Option } from './types.ts';

  interface Props {
    label: string;
    value: Value;
    options: readonly Option<Value>[];
    onchange(value: Value): unknown;
    /** Shown while the value is none of the options. */
    placeholder?: string;
    width?: number;
    small?: boolean;
    disabled?: boolean;
  }

  const {
    label,
    value,
    options,
    onchange,
    placeholder = 'Choose…',
    width,
    small,
    disabled,
  }: Props = $props();
  const current = $derived(options.findIndex((option) => option.value === value));
  let shown = $derived(current);

  // Thousands of options take a while to make, so a long list waits until the user comes to it.
  const LONG_LIST = 300;
  let reached = $state(false);
  const listed = $derived(
    reached || options.length <= LONG_LIST ? [...options.keys()] : current < 0 ? [] : [current],
  );

  async function choose(index: number): Promise<void> {
    shown = index;
    try {
      await onchange(options[index].value);
    } finally {
      if (shown === index) shown = current;
    }
  }
</script>

<select
  class={['input truncate', { small }]}
  style:width={width && `${width}px`}
  aria-label={label}
  {disabled}
  onfocus={() => (reached = true)}
  onpointerdown={() => (reached = true)}
  bind:value={() => shown, choose}
>
  {#if current < 0}<option value={-1} disabled>{placeholder}</option>{/if}
  {#each listed as index (index)}
    <option value={index}>{options[index].label}</option>
  {/each}
</select>

<style>
  select {
    max-width: 100%;
    padding: 0 24px 0 8px;
    background: var(--raised) url('./chevron.svg') no-repeat right 6px center;
    appearance: none;
    cursor: pointer;
  }
</style>

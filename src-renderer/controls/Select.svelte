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
  bind:value={() => shown, choose}
>
  {#if current < 0}<option value={-1} disabled>{placeholder}</option>{/if}
  {#each options as option, index (index)}
    <option value={index}>{option.label}</option>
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

<script lang="ts" generics="Value">
  import type { Option } from './types.ts';

  interface Props {
    label: string;
    value: Value;
    options: readonly Option<Value>[];
    onchange?(value: Value): unknown;
    /** A compact switch between a few choices, in place of a screen's tabs. */
    segmented?: boolean;
  }

  let { label, value = $bindable(), options, onchange, segmented = false }: Props = $props();
  const name = $props.id();

  function choose(chosen: Value): unknown {
    value = chosen;
    return onchange?.(chosen);
  }
</script>

<!-- Radio buttons bring the arrow keys with them. -->
<div role="radiogroup" aria-label={label} class={segmented ? 'segmented' : 'tabs'}>
  {#each options as option (option.value)}
    <label>
      <input type="radio" {name} checked={option.value === value} onchange={() => choose(option.value)} />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    width: fit-content;
    max-width: 100%;
  }

  label {
    position: relative;
    color: var(--muted);
    white-space: nowrap;
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: 4px;
    appearance: none;
    cursor: pointer;
  }

  label:hover,
  label:has(:checked) {
    color: var(--text);
  }

  .tabs label {
    padding: 10px;
  }

  @media (width < 1160px) {
    .tabs label {
      padding-inline: 5px;
    }
  }

  .tabs label:has(:checked) {
    box-shadow: inset 0 -2px var(--accent);
  }

  .segmented {
    padding: 2px;
    border-radius: var(--radius);
    background: var(--hover);
    font-size: var(--small);
  }

  .segmented label {
    padding: 0 8px;
    border-radius: 4px;
  }

  .segmented label:has(:checked) {
    background: var(--raised);
    box-shadow: 0 0 0 1px var(--line-strong);
  }
</style>

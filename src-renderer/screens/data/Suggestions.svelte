<script lang="ts">
  import type { Suggestion } from './completion.ts';
  import './dropdown.css';

  interface Props {
    id: string;
    suggestions: Suggestion[];
    active: number;
    onaccept(suggestion: Suggestion): unknown;
  }

  const { id, suggestions, active, onaccept }: Props = $props();
</script>

<div
  {id}
  class="dropdown"
  role="listbox"
  aria-label="Suggestions"
  popover="manual"
  {@attach (list) => list.showPopover()}
>
  {#each suggestions as suggestion, index (index)}
    <button
      id="{id}-{index}"
      class="row"
      role="option"
      tabindex="-1"
      aria-selected={index === active}
      onpointerdown={(event) => event.preventDefault()}
      onclick={() => onaccept(suggestion)}
    >
      <code>{suggestion.name}</code>
      <span class="hint truncate grow">{suggestion.help}</span>
    </button>
  {/each}
</div>

<style>
  div {
    min-width: anchor-size(width);
    max-width: 480px;

    position-anchor: --expression;
    position-area: bottom span-right;
    position-try-fallbacks: flip-block;
  }

  button {
    gap: 16px;
    width: 100%;
    padding: 2px 6px;
    border-radius: 4px;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-selected='true'] {
    background: var(--selected);
  }

  span {
    text-align: right;
  }
</style>

<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Button from '../../controls/Button.svelte';
  import SearchField, { matches } from '../../controls/SearchField.svelte';
  import { formatCount } from '../../theme/format.ts';
  import { arrowThrough } from './arrow-keys.ts';
  import './dropdown.css';

  interface Props {
    label: string;
    /** What the button says. */
    shown: string;
    columns: string[];
    onpick(column: string): unknown;
  }

  const { label, shown, columns, onpick }: Props = $props();
  const MAX_LISTED = 200;
  const id = $props.id();
  let popover: HTMLElement;
  let open = $state(false);
  let search = $state('');
  const found = $derived(open ? columns.filter((name) => matches(name, search)) : []);

  function pick(column: string): unknown {
    popover.hidePopover();
    return onpick(column);
  }

  function onkeydown(event: KeyboardEvent): unknown {
    const picks = event.key === 'Enter' && event.target instanceof HTMLInputElement && found.length > 0;
    if (!picks) return arrowThrough(event);
    event.preventDefault();
    return pick(found.includes(search) ? search : found[0]);
  }

  function ontoggle({ newState }: ToggleEvent): void {
    [open, search] = [newState === 'open', ''];
    if (open) popover.querySelector('input')?.focus();
  }
</script>

<Button small aria-label="{label}: {shown}" title={label} aria-haspopup="dialog" popovertarget={id}>
  <span class="shown truncate">{shown}</span>
  <ChevronDown size={12} />
</Button>
<div
  {id}
  class="dropdown"
  popover
  role="dialog"
  aria-label={label}
  tabindex="-1"
  bind:this={popover}
  {ontoggle}
  {onkeydown}
>
  <SearchField label="Search columns" bind:value={search} />
  <div class="list">
    {#each found.slice(0, MAX_LISTED) as column (column)}
      <button class="truncate" title={column} onclick={() => pick(column)}>{column}</button>
    {:else}
      <p class="hint">No column matches.</p>
    {/each}
    {#if found.length > MAX_LISTED}
      <p class="hint">{formatCount(found.length - MAX_LISTED)} more. Type to narrow them.</p>
    {/if}
  </div>
</div>

<style>
  .shown {
    max-width: 160px;
  }

  [popover] {
    width: 256px;

    position-area: bottom span-left;
    position-try-fallbacks: flip-inline, flip-block;
  }

  [popover] :global(:is(label, input)) {
    width: 100%;
    max-width: none;
  }

  .list {
    max-height: 280px;
    margin-top: 4px;
    overflow-y: auto;
  }

  .list > * {
    display: block;
    width: 100%;
    padding: 2px 8px;
    border-radius: 4px;
    text-align: left;
  }

  .list button:hover {
    background: var(--hover);
  }
</style>

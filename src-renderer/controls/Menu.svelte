<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from './Button.svelte';
  import type { MenuItem } from './types.ts';

  const { items, ...button }: { items: MenuItem[] } & ComponentProps<typeof Button> = $props();
  const id = $props.id();
  let menu: HTMLElement;
  let open = $state(false);

  function moveFocus(step: number): void {
    const entries = [...menu.querySelectorAll<HTMLElement>(':enabled')];
    const current = entries.findIndex((entry) => entry === document.activeElement);
    entries.at((current + step) % entries.length)?.focus();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Tab') menu.hidePopover();
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    event.stopPropagation();
    moveFocus(event.key === 'ArrowDown' ? 1 : -1);
  }

  $effect(() => {
    if (open) moveFocus(1);
  });
</script>

<Button aria-haspopup="menu" aria-expanded={open} id="{id}-button" popovertarget={id} {...button} />
<div
  {id}
  popover
  role="menu"
  aria-labelledby="{id}-button"
  tabindex="-1"
  bind:this={menu}
  ontoggle={({ newState }) => (open = newState === 'open')}
  {onkeydown}
>
  {#each open ? items : [] as { label, action, disabled }, index (index)}
    <button role="menuitem" popovertarget={id} popovertargetaction="hide" {disabled} onclick={() => action()}>
      {label}
    </button>
  {/each}
</div>

<style>
  div {
    position-area: bottom span-left;
    position-try-fallbacks:
      flip-block,
      flip-inline,
      flip-block flip-inline;
    inset: auto;
    min-width: 128px;
    max-height: 60vh;
    margin: 4px 0;
    padding: 4px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--text);
  }

  button {
    display: block;
    width: 100%;
    padding: 4px 8px;
    border-radius: 4px;

    text-align: left;
    white-space: nowrap;
  }

  button:hover:enabled,
  button:focus-visible {
    background: var(--selected);
  }
</style>

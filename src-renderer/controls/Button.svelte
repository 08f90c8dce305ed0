<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Interactive from './Interactive.svelte';
  import { withinStale } from './stale.ts';
  import type { Icon } from './types.ts';

  interface Props extends HTMLButtonAttributes {
    kind?: 'plain' | 'primary' | 'quiet';
    icon?: Icon;
    /** The name and tooltip of a button that shows only its icon. */
    label?: string;
    small?: boolean;
    /** Makes it a toggle. */
    pressed?: boolean;
    /** It does not act on a result, and so works within a stale one. Quiet buttons are taken to be so. */
    passive?: boolean;
  }

  const {
    kind = 'plain',
    icon: Glyph,
    label,
    small = false,
    pressed,
    passive = kind === 'quiet',
    disabled: refused,
    onclick,
    children,
    ...rest
  }: Props = $props();
  const isStale = withinStale();
  const disabled = $derived(refused || (!passive && isStale()));
  let working = $state(false);

  async function click(event: Parameters<NonNullable<Props['onclick']>>[0]): Promise<void> {
    // A double click is one order, and its second click must not repeat what the first is still doing.
    if (disabled || (working && !passive && event.detail > 1)) return event.preventDefault();
    working = true;
    try {
      await onclick?.(event);
    } finally {
      working = false;
    }
  }
</script>

<!-- A button that is disabled while its work runs would drop the keyboard's place, so it is only marked so. -->
<Interactive>
  <button
    type="button"
    class={[kind, { small, working, square: !children }]}
    aria-label={label}
    aria-pressed={pressed}
    title={label}
    aria-disabled={disabled || undefined}
    tabindex={disabled ? -1 : undefined}
    onclick={click}
    {...rest}
  >
    {#if Glyph}<Glyph size={14} />{/if}
    {@render children?.()}
  </button>
</Interactive>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--control-height);
    padding: 0 12px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    white-space: nowrap;
  }

  .small {
    height: 24px;
    padding: 0 8px;
    font-size: var(--small);
  }

  .square {
    aspect-ratio: 1;
    padding: 0;
  }

  .plain {
    border-color: var(--line-strong);
    background: var(--raised);
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
    outline-offset: 1px;
  }

  .quiet {
    color: var(--muted);
  }

  [aria-disabled] {
    opacity: 0.45;
    cursor: default;
  }

  button:hover:not([aria-disabled]) {
    background-image: linear-gradient(var(--hover), var(--hover));
  }

  /* It stays pressed until the engine has answered. */
  .working,
  button:active:not([aria-disabled]) {
    box-shadow: inset 0 0 0 100px var(--hover);
  }

  .working {
    cursor: progress;
  }

  [aria-pressed='true'] {
    background: var(--selected);
    color: var(--accent);
  }
</style>

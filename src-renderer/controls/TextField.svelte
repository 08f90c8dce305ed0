<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { Action } from './action.svelte.ts';
  import { FieldText } from './field-text.svelte.ts';

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'width'> {
    /** Its accessible name. `Labelled` gives it a visible one. */
    label: string;
    value: string;
    /** On Enter or on leaving. What it throws is shown under the field, which keeps the text. */
    oncommit(text: string): unknown;
    /** In pixels. Without it the field fills its place. */
    width?: number;
    mono?: boolean;
    small?: boolean;
  }

  const { label, value, oncommit, width, mono = false, small = false, ...rest }: Props = $props();
  const id = $props.id();
  const commit = new Action();
  const entry = new FieldText(() => value);
  const { text } = $derived(entry);

  async function onchange(): Promise<void> {
    const typed = entry.settle();
    await commit.run(() => oncommit(typed));
    if (!commit.error && text === typed) entry.showValue();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || text === value) return;
    event.preventDefault();
    entry.showValue();
  }

  const error = $derived(text === value ? null : commit.error);
</script>

<span class={['field', { fills: !width }]}>
  <input
    class={['input', { mono, small }]}
    style:width={width ? `${width}px` : '100%'}
    aria-label={label}
    aria-invalid={error !== null}
    aria-describedby={error ? id : undefined}
    data-committed={text === value || commit.busy}
    autocomplete="off"
    spellcheck="false"
    bind:value={entry.text}
    onblur={() => entry.settle()}
    {onchange}
    {onkeydown}
    {...rest}
  />
  {#if error}<span {id} class="hint" role="alert">{error}</span>{/if}
</span>

<style>
  .field {
    display: inline-flex;
    flex-direction: column;
    align-items: flex-end;
    gap: 4px;
    min-width: 0;
  }

  .fills {
    flex: 1;
    align-items: stretch;
    width: 100%;
  }

  .mono {
    font: var(--small) var(--mono);
  }

  .hint {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>

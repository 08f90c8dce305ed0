<script lang="ts" module>
  import type { Preview } from '../../../src-main/contract/data/views.ts';

  export type GoodPreview = Extract<Preview, { ok: true }>;
</script>

<script lang="ts">
  import { type Snippet, tick } from 'svelte';
  import { Action } from '../../controls/action.svelte.ts';
  import { FieldText } from '../../controls/field-text.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { allColumns } from './columns.ts';
  import { callHelp, complete, type Suggestion } from './completion.ts';
  import Suggestions from './Suggestions.svelte';

  interface Props {
    label: string;
    /** What the analysis holds. */
    value: string;
    placeholder?: string;
    /** On Enter. What it throws is shown under the field, which keeps the text. */
    oncommit(text: string): unknown;
    /** A draft is previewed from the start, and leaving the field does not commit it. */
    draft?: boolean;
    /** Looks like plain text until it is pointed at. */
    quiet?: boolean;
    preview?: Snippet<[GoodPreview]>;
  }

  const { label, value, placeholder, oncommit, draft = false, quiet = false, preview }: Props = $props();
  const TYPING_PAUSE_MS = 150;
  const id = $props.id();
  const committing = new Action();

  let field: HTMLTextAreaElement;
  const entry = new FieldText(() => value);
  const { text } = $derived(entry);
  let settled = $state('');
  /** Null while the field lacks the focus. */
  let caret = $state<number | null>(null);
  let suggesting = $state(false);
  let active = $state(0);

  $effect(() => {
    const typed = text;
    const timer = setTimeout(() => (settled = typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  const previewed = $derived(text.trim() !== '' && (draft || text !== value));
  const check = new Query('previewExpression', () =>
    previewed && settled.trim() ? { expression: settled } : null,
  );
  const completion = $derived(suggesting && caret !== null ? complete(text, caret, allColumns()) : null);
  const current = $derived(settled === text && !check.loading);
  const problem = $derived(current && !completion && check.value?.ok === false ? check.value : null);
  const help = $derived(caret === null ? null : callHelp(text, caret));
  // An unfinished call is not yet a mistake.
  const unfinished = $derived(help !== null && caret === text.length && !committing.error);
  const error = $derived(unfinished ? null : (problem?.message ?? committing.error ?? check.error));

  export async function commit(): Promise<void> {
    suggesting = false;
    if (committing.busy || (text === value && !draft)) return;
    const typed = entry.settle();
    await committing.run(() => oncommit(typed.trim()));
    if (!committing.error && text === typed) entry.showValue();
  }

  /** In place of the selection, unless told where. */
  export async function insert(
    piece: string,
    { start, end } = { start: field.selectionStart, end: field.selectionEnd },
  ): Promise<void> {
    entry.text = text.slice(0, start) + piece + text.slice(end);
    suggesting = false;
    await tick();
    field.focus();
    field.selectionStart = field.selectionEnd = caret = start + piece.length;
  }

  const accept = (suggestion: Suggestion): unknown => completion && insert(suggestion.insert, completion);

  function oninput(): void {
    [suggesting, active, caret, committing.error] = [true, 0, field.selectionEnd, null];
  }

  function revert(): void {
    entry.showValue();
    committing.error = null;
  }

  function keyAction({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    if (completion) {
      const { suggestions, start, end } = completion;
      const chosen = suggestions[active];
      const adds = chosen.insert !== text.slice(start, end);
      if (key === 'ArrowDown') return () => (active = (active + 1) % suggestions.length);
      if (key === 'ArrowUp') return () => (active = (active || suggestions.length) - 1);
      if (key === 'Escape') return () => (suggesting = false);
      if (adds && (key === 'Enter' || (key === 'Tab' && !shiftKey))) return () => accept(chosen);
    }
    if (key === 'Enter') return commit;
    return key === 'Escape' && text !== value ? revert : undefined;
  }

  function onkeydown(event: KeyboardEvent): void {
    const action = event.isComposing ? undefined : keyAction(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  function onblur(): void {
    caret = null;
    entry.settle();
    if (!draft) void commit();
  }
</script>

<div class="field stack">
  <div class={['box input', { quiet, invalid: error }]}>
    {#if problem && error}
      {const { start, end } = $derived(problem)}
      <pre aria-hidden="true">{text.slice(0, start)}<mark>{text.slice(start, end) || ' '}</mark>{text.slice(
          end,
        )}</pre>
    {/if}
    <textarea
      role="combobox"
      aria-label={label}
      aria-invalid={Boolean(error)}
      aria-expanded={completion !== null}
      aria-controls={id}
      aria-activedescendant={completion ? `${id}-${active}` : undefined}
      data-committed={text === value || committing.busy}
      spellcheck="false"
      {placeholder}
      bind:this={field}
      bind:value={entry.text}
      onselectionchange={() => document.activeElement === field && (caret = field.selectionEnd)}
      {oninput}
      {onkeydown}
      {onblur}></textarea>
  </div>
  {#if completion}<Suggestions {id} suggestions={completion.suggestions} {active} onaccept={accept} />{/if}
  {#if error}
    <p class="hint error" role="alert">{error}</p>
  {:else if help}
    <p class="hint">{help}</p>
  {/if}
  {#if check.latest?.ok && !error}{@render preview?.(check.latest)}{/if}
</div>

<style>
  .field {
    flex: 1 1 auto;
    gap: 4px;
    anchor-scope: --expression;
  }

  .box {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    height: auto;
    max-height: 128px;
    overflow: hidden auto;
    padding: 0;
    anchor-name: --expression;
  }

  .quiet:not(:hover, :focus-within, .invalid) {
    border-color: transparent;
    background: none;
  }

  .box:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  .box.invalid {
    border-color: var(--danger);
    outline-color: var(--danger);
  }

  /* The same text lies under the field, unseen but for the mark on the mistake. */
  textarea,
  pre {
    grid-area: 1 / 1;
    padding: 3px 7px;
    font: var(--small) / 20px var(--mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  textarea {
    width: 100%;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
    field-sizing: content;
  }

  pre,
  mark {
    color: transparent;
  }

  mark {
    border-bottom: 2px solid var(--danger);
    background: var(--danger-wash);
  }

  .error {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>

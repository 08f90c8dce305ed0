<script lang="ts">
  import { untrack } from 'svelte';
  import type { Analysis } from '../../../../src-main/contract/analysis.ts';
  import { type Edit, setCaption } from '../../../../src-main/contract/data/edits.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { allColumns } from '../columns.ts';
  import { saveColumn } from './save-column.ts';

  interface Props {
    name: string;
    onrename?(name: string): void;
    onclose(): void;
  }

  const { name, onrename, onclose }: Props = $props();
  const id = $props.id();
  const saving = new Action();
  const isFormula = $derived(allColumns().some((column) => column.name === name && column.stored === null));

  const form = $state(
    untrack(() => {
      const { captions, sentinels } = session.analysis;
      const { title = '', unit = '' } = captions.find(({ column }) => column === name) ?? {};
      const missing = sentinels.filter(({ columns }) => columns?.includes(name)).map(({ value }) => value);
      return { name, title, unit, missing: missing.join(' ') };
    }),
  );

  function withSentinels({ sentinels }: Analysis): Edit {
    const values = form.missing
      .replaceAll('−', '-')
      .split(/[\s;]+|,\s/)
      .filter(Boolean)
      .map(Number);
    if (!values.every(Number.isFinite))
      throw new InputError('Give the missing values as numbers, with spaces between them.');
    const listed = (value: number, columns: string[]): string[] =>
      values.includes(value) ? [...new Set([...columns, name])] : columns.filter((column) => column !== name);
    const added = values.filter((value) => !sentinels.some((sentinel) => sentinel.value === value));
    return {
      sentinels: [...sentinels, ...added.map((value) => ({ value, columns: [] }))]
        .map(({ value, columns }) => ({ value, columns: columns && listed(value, columns) }))
        .filter(({ columns }) => columns?.length !== 0),
    };
  }

  async function save(): Promise<void> {
    const to = form.name.trim();
    await saveColumn(name, to, (analysis) => ({
      ...setCaption(analysis, name, form.title.trim(), form.unit.trim()),
      ...withSentinels(analysis),
    }));
    if (to !== name) onrename?.(to);
    onclose();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void saving.run(save);
  }
</script>

<Dialog title={name} width={440} {onclose}>
  <form {id} class="stack" {onsubmit}>
    <Labelled label="Name" help="Cuts and formulas follow the new name.">
      <input class="input" aria-label="Name" required spellcheck="false" bind:value={form.name} />
    </Labelled>
    <Labelled label="Plot title" help={'As ROOT or LaTeX spells it: p_{T}^{#mu}, or $p_T^\\mu$.'}>
      <input
        class="input"
        aria-label="Plot title"
        placeholder={form.name}
        spellcheck="false"
        bind:value={form.title}
      />
    </Labelled>
    <Labelled label="Unit">
      <input class="input" aria-label="Unit" placeholder="GeV" spellcheck="false" bind:value={form.unit} />
    </Labelled>
    {#if !isFormula}
      <Labelled label="Missing values" help="Numbers that stand for “no value” in this column, such as -999.">
        <input class="input" aria-label="Missing values" placeholder="None" bind:value={form.missing} />
      </Labelled>
    {/if}
    <InlineError message={saving.error} />
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" type="submit" form={id} disabled={saving.busy}>Save</Button>
  {/snippet}
</Dialog>

<style>
  input {
    width: 260px;
  }
</style>

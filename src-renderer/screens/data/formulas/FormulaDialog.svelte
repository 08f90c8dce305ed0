<script lang="ts">
  import { untrack } from 'svelte';
  import { defineFormula, setFeatures } from '../../../../src-main/contract/data/edits.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import Button from '../../../controls/Button.svelte';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import KeyLine from '../../../plots/KeyLine.svelte';
  import { shapesOf } from '../../../plots/series.ts';
  import ShapePlot from '../../../plots/ShapePlot.svelte';
  import { call } from '../../../session/client.ts';
  import { formatFixed } from '../../../theme/format.ts';
  import { freeName, hasColumn } from '../columns.ts';
  import { saveColumn } from '../columns/save-column.ts';
  import { typeName } from '../completion.ts';
  import ExpressionField, { type GoodPreview } from '../ExpressionField.svelte';
  import { missingText } from '../histograms/missing.ts';
  import { cellText } from '../rows/cells.ts';
  import FunctionList from './FunctionList.svelte';

  /** An empty name makes a new formula. */
  const { formula, onclose }: { formula: { name: string; expression: string }; onclose(): void } = $props();
  const isNew = $derived(formula.name === '');
  const fallbackName = freeName('formula');

  let field: ExpressionField;
  let typedName = $state(untrack(() => formula.name));
  let feature = $state(true);

  async function save(expression: string): Promise<void> {
    const name = typedName.trim() || formula.name || fallbackName;
    if (name !== formula.name && hasColumn(name))
      throw new InputError(`There is already a column ${name}. Choose another name.`);
    const checked = await call('previewExpression', { expression });
    if (!checked.ok) throw new InputError(checked.message);
    const used = isNew && feature && !checked.list && checked.type !== 'text';
    await saveColumn(formula.name || name, name, (analysis) => ({
      ...(used && setFeatures(analysis, [name], true)),
      ...defineFormula(analysis, formula.name || name, expression),
    }));
    onclose();
  }
</script>

{#snippet preview({ histogram, values, ...column }: GoodPreview)}
  <p class="hint truncate">
    {typeName(column)}: <span class="number">{values.map(cellText).join(', ')}, …</span>
  </p>
  {#if histogram}
    <div class="key row">
      <KeyLine entries={shapesOf(histogram)} />
      <span class="hint grow">{missingText(histogram)}</span>
      {#if histogram.separation !== null}<span class="hint">
          Separation {formatFixed(histogram.separation, 3)}
        </span>{/if}
    </div>
    <ShapePlot label="Preview" {histogram} height={220} />
  {/if}
  {#if column.list}<p class="hint">A list is not a feature. Add an index such as [0], or use Sum$.</p>{/if}
{/snippet}

<Dialog title={isNew ? 'New formula' : `Formula ${formula.name}`} width={880} {onclose}>
  <div class="sides">
    <div class="editor stack">
      <label class="row">
        <input
          class="input"
          aria-label="Name"
          placeholder={formula.name || fallbackName}
          spellcheck="false"
          bind:value={typedName}
          onkeydown={({ key }) => key === 'Enter' && field.commit()}
        />
        <span class="muted">=</span>
      </label>
      <ExpressionField
        draft
        label="Expression"
        placeholder="log(Sum$(Jet_pt) / met)"
        value={formula.expression}
        oncommit={save}
        bind:this={field}
        {preview}
      />
    </div>
    <FunctionList onpick={(text) => field.insert(text)} />
  </div>
  {#snippet footer()}
    {#if isNew}<Checkbox
        label="Use as a feature"
        checked={feature}
        onchange={(used) => (feature = used)}
      />{/if}
    <span class="grow"></span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" onclick={() => field.commit()}>{isNew ? 'Add' : 'Save'}</Button>
  {/snippet}
</Dialog>

<style>
  .sides {
    display: grid;
    grid-template: 360px / minmax(0, 1fr) 280px;
    gap: 16px;
  }

  .editor {
    gap: 8px;
  }

  .key {
    justify-content: space-between;
    margin: 8px 10px 0 0;
  }
</style>

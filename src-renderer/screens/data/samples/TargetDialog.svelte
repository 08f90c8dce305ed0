<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import ColumnPicker from '../ColumnPicker.svelte';
  import ExpressionField from '../ExpressionField.svelte';
  import { allColumns, hasColumn, namesOf, singleNumbers } from '../columns.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import { Action } from '../../../controls/action.svelte.ts';
  import type { Option } from '../../../controls/types.ts';
  import { hasClasses } from '../edits.ts';
  import { call } from '../../../session/client.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { targetColumn, type TargetKind } from '../../../../src-main/contract/target.ts';

  const { onclose }: { onclose(): void } = $props();

  const KINDS: Option<TargetKind>[] = [
    { value: 'binary', label: 'Two classes' },
    { value: 'multiclass', label: 'Several classes' },
    { value: 'regression', label: 'A value' },
  ];
  const HINTS = {
    binary: 'Signal against background, by the roles of the samples or by a label.',
    multiclass: 'A class for each value of a column. Without one, a class for each group or sample.',
    regression: 'The columns in the target are left out of the features. Put back those that are measured.',
  };
  const saving = new Action();

  const { target, label, formulas, samples } = untrack(() => session.analysis);
  const predicted = targetColumn({ target });
  let kind = $state<TargetKind>(predicted !== null || !hasClasses() ? 'regression' : 'multiclass');
  // A label that splits only some of the samples does not name the classes.
  const byLabel = samples.every(({ role }) => role === 'labelled' || role === 'data');
  const texts = $state({
    binary: '',
    multiclass: (byLabel && label?.column) || '',
    regression: predicted ?? '',
  });
  const formula = $derived(formulas.find(({ name }) => name === texts[kind])?.expression);

  async function save(): Promise<void> {
    await call('setTarget', { kind, expression: texts[kind] || undefined });
    onclose();
  }
</script>

<Dialog title="What to learn" {onclose}>
  <div><Tabs segmented label="What to learn" bind:value={kind} options={KINDS} /></div>
  <p class="hint">{HINTS[kind]}</p>
  {#if kind !== 'binary'}
    <Labelled label="Column">
      <ColumnPicker
        label="Column to learn"
        shown={hasColumn(texts[kind]) ? texts[kind] : 'Choose'}
        columns={kind === 'regression' ? singleNumbers() : namesOf(allColumns().filter(({ list }) => !list))}
        onpick={(name) => (texts[kind] = name)}
      />
      {#if kind === 'multiclass' && texts.multiclass}
        <Button
          small
          kind="quiet"
          icon={X}
          label="A class for each sample"
          onclick={() => (texts.multiclass = '')}
        />
      {/if}
    </Labelled>
    <Labelled label="Or a formula">
      <div class="formula">
        <ExpressionField
          label="Formula to learn"
          placeholder={kind === 'regression' ? 'E_true / E_measured' : 'abs(flavour)'}
          value={formula ?? (hasColumn(texts[kind]) ? '' : texts[kind])}
          oncommit={(text) => (texts[kind] = text)}
        />
      </div>
    </Labelled>
  {/if}
  <InlineError message={saving.error} />
  {#snippet footer()}
    <span class="grow"></span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={saving.busy} onclick={() => saving.run(save)}>Learn this</Button>
  {/snippet}
</Dialog>

<style>
  .formula {
    width: 320px;
  }
</style>

<script lang="ts">
  import { toFailure } from '../../../../src-main/contract/errors.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Table from '../../../controls/Table.svelte';
  import { call } from '../../../session/client.ts';
  import { allColumns, namesOf } from '../columns.ts';
  import { pastedRenames } from './pasted-names.ts';

  const { onclose }: { onclose(): void } = $props();
  const saving = new Action();
  let text = $state('');

  const { renames, problem } = $derived.by(() => {
    try {
      return { renames: pastedRenames(text, namesOf(allColumns())), problem: null };
    } catch (error) {
      return { renames: [], problem: toFailure(error).message };
    }
  });

  async function save(): Promise<void> {
    await call('renameColumns', { renames });
    onclose();
  }
</script>

<Dialog title="Rename from a list" {onclose}>
  <p class="muted">Paste new names in the order of the columns, or lines of an old name and its new one.</p>
  <textarea
    class="input"
    aria-label="Names"
    placeholder="fLength, fWidth, fSize"
    spellcheck="false"
    bind:value={text}></textarea>
  {#if renames.length > 0}
    <Table
      label="New names"
      rows={renames}
      columns={[
        { title: 'Column', value: ({ from }) => from, grow: true },
        { title: 'New name', value: ({ to }) => to, grow: true },
      ]}
      key={(rename) => rename}
      maxRows={8}
    />
  {/if}
  <InlineError message={problem ?? saving.error} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={renames.length === 0 || saving.busy} onclick={() => saving.run(save)}>
      Rename {counted(renames.length, 'column')}
    </Button>
  {/snippet}
</Dialog>

<style>
  textarea {
    flex: none;
    height: 112px;
    padding: 4px 8px;
    font: var(--small) / 20px var(--mono);
    resize: vertical;
  }
</style>

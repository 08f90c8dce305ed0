<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { chooseFiles, chooseFolders } from '../../session/files.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { form, useFiles } from './apply.svelte.ts';

  const { lacksColumns }: { lacksColumns: boolean } = $props();
  const opened = $derived([
    ...new Set(session.analysis.samples.flatMap(({ sources }) => sources.map(({ path }) => path))),
  ]);

  function useOpened(): void {
    useFiles(opened);
    form.variations = session.analysis.variations.filter(({ kind }) => kind !== 'weight');
  }
</script>

<div class="files stack">
  {#if form.paths.length > 0}
    <div class="paths stack">
      {#each form.paths as path, index (index)}
        <TextField
          label="File {index + 1}"
          value={path}
          oncommit={(text) => useFiles(form.paths.with(index, text.trim()).filter(Boolean))}
        />
      {/each}
      {#each form.friends as path, index (index)}
        <Labelled label="Friend">
          <TextField
            label="Friend {index + 1}"
            value={path}
            oncommit={(text) => (form.friends = form.friends.with(index, text.trim()).filter(Boolean))}
          />
        </Labelled>
      {/each}
    </div>
  {/if}
  <div class="row wrap">
    <Button onclick={async () => useFiles(await chooseFiles())}>Choose files…</Button>
    <Button kind="quiet" onclick={async () => useFiles(await chooseFolders())}>Choose folders…</Button>
    {#if lacksColumns || form.friends.length > 0}
      <Button kind="quiet" onclick={async () => (form.friends = [...form.friends, ...(await chooseFiles())])}>
        Add friends…
      </Button>
    {/if}
    {#if opened.length > 1}
      <Button kind="quiet" onclick={useOpened}>Use the samples' {opened.length} files</Button>
    {/if}
    <span class="muted">
      {form.paths.length > 0 ? 'To pick one tree, write file.root:tree.' : 'or drop them here'}
    </span>
  </div>
</div>

<style>
  .files {
    gap: 8px;
    padding: 12px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
  }

  .paths {
    max-height: 120px;
    overflow: auto;
    gap: 4px;
  }
</style>

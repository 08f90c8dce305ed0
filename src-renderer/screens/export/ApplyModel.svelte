<script lang="ts">
  import { InputError } from '../../../src-main/contract/errors.ts';
  import { counted, listed } from '../../../src-main/contract/wording.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { reveal } from '../../controls/reveal.ts';
  import TextField from '../../controls/TextField.svelte';
  import { call, type CallInput } from '../../session/client.ts';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { cut } from '../../session/cut.svelte.ts';
  import { chooseFiles, chooseSavePath, droppedPaths, fileExists } from '../../session/files.svelte.ts';
  import { models } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { fileName, formatCount } from '../../theme/format.ts';
  import { form, useFiles } from './apply.svelte.ts';
  import ColumnMapping from './ColumnMapping.svelte';
  import MissingValues from './MissingValues.svelte';
  import OutputOptions from './OutputOptions.svelte';

  const applying = new Action();

  const model = $derived(
    form.modelFile ? { path: form.modelFile } : models.focused && { run: models.focused.id },
  );
  const input = $derived(model && form.paths.length > 0 ? { model, paths: form.paths } : null);
  const match = new Query(
    'matchInputs',
    () => input,
    () => null,
  );
  const modelsCut = $derived(form.modelFile ? (match.value?.cut ?? null) : cut.settled);
  const threshold = $derived(form.marks ? (form.threshold ?? modelsCut) : null);
  const missing = $derived(match.value?.missing ?? []);
  const renames = $derived(form.renames.filter(({ to }) => missing.some(({ name }) => name === to)));
  const ready = $derived(
    match.value !== undefined &&
      !match.loading &&
      renames.length === missing.length &&
      (!form.marks || threshold !== null),
  );

  const withoutExtension = (path: string): string => path.replace(/\.\w+(:.*)?$/, '');

  const suggestedName = (): string => `${fileName(withoutExtension(form.paths[0]))}-scores.${form.format}`;

  function optionsFor(out: string): CallInput<'applyModel'> | null {
    const { keep, addRaw, idColumn, guess } = form;
    const ids = idColumn === null ? null : { column: idColumn, stem: withoutExtension(out) };
    return input && { ...input, renames, missing: form.missing, guess, out, keep, threshold, addRaw, ids };
  }

  // The user has agreed to replace the scores, and so the lists that came with them, but no other files.
  async function refuseToReplaceLists(out: string): Promise<void> {
    if (await fileExists(out)) return;
    for (const list of ['signal', 'background'].map((group) => `${withoutExtension(out)}.${group}.txt`)) {
      if (await fileExists(list))
        throw new InputError(`${list} already exists. Give the scores another name.`);
    }
  }

  async function apply(): Promise<void> {
    const out = await chooseSavePath(suggestedName());
    const options = out && optionsFor(out);
    if (!options) return;
    if (options.ids) await refuseToReplaceLists(out);
    form.outcome = null;
    form.outcome = { applied: await call('applyModel', options), options };
  }

  async function ondrop(event: DragEvent): Promise<void> {
    event.preventDefault();
    if (event.dataTransfer) useFiles(await droppedPaths(event.dataTransfer.files));
  }
</script>

<div role="presentation" ondragover={(event) => event.preventDefault()} {ondrop}>
  <Panel title="Apply to new files" note="One score for each row, in order">
    {#snippet actions()}<CopyCommand
        task={{ kind: 'apply', options: ready ? optionsFor(suggestedName()) : null }}
      />{/snippet}
    <Labelled label="Model">
      <span class="truncate" title={form.modelFile}>
        {form.modelFile ? fileName(form.modelFile) : (models.focused?.title ?? 'None yet')}
      </span>
      {#if form.modelFile && models.focused}
        <Button kind="quiet" small onclick={() => (form.modelFile = null)}>Use {models.focused.title}</Button>
      {/if}
      <Button small onclick={async () => (form.modelFile = (await chooseFiles()).at(0) ?? form.modelFile)}>
        Use a model file…
      </Button>
    </Labelled>
    <div class="files stack">
      {#each form.paths as path, index (index)}
        <TextField
          label="File {index + 1}"
          value={path}
          oncommit={(text) => useFiles(form.paths.with(index, text.trim()).filter(Boolean))}
        />
      {/each}
      <div class="row">
        <Button onclick={async () => useFiles(await chooseFiles())}>Choose files…</Button>
        <span class="muted">
          {form.paths.length > 0 ? 'To pick one tree, write file.root:tree.' : 'or drop them here'}
        </span>
      </div>
    </div>
    <InlineError message={match.error}>
      <Button small onclick={() => match.retry()}>Try again</Button>
    </InlineError>
    {#if match.value}
      <ColumnMapping match={match.value} />
      <MissingValues />
      <OutputOptions {modelsCut} columns={match.value.columns} />
    {/if}
    <div {@attach match.value && reveal}>
      <Button kind="primary" disabled={!ready || applying.busy} onclick={() => applying.run(apply)}>
        Write scores…
      </Button>
    </div>
    <InlineError message={applying.error} />
    {#if form.outcome}
      {const {
        applied: { rows, scored, signal, trees, files },
        options,
      } = $derived(form.outcome)}
      <div class="done" role="status" {@attach reveal}>
        <p>
          Scored {formatCount(scored)} of {counted(rows, 'row')}{scored < rows
            ? '; the others fail the preselection'
            : ''}.
          {#if typeof options.threshold === 'number'}
            {formatCount(signal)} pass the cut at {options.threshold}.
          {:else if options.ids}
            {formatCount(signal)} pass the model's cut.
          {/if}
        </p>
        {#if trees.length > 0}<p>Read {listed(trees)}</p>{/if}
        {#each files as file (file)}<p>Wrote {file}</p>{/each}
      </div>
    {/if}
  </Panel>
</div>

<style>
  .files {
    gap: 8px;
    padding: 12px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
  }
</style>

<script lang="ts">
  import { productionSummary } from '../../../src-main/contract/apply.ts';
  import type { ClusterInput } from '../../../src-main/contract/cluster.ts';
  import { InputError } from '../../../src-main/contract/errors.ts';
  import { valueText } from '../../../src-main/contract/routing.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { reveal } from '../../controls/reveal.ts';
  import Tabs from '../../controls/Tabs.svelte';
  import { call, type CallInput } from '../../session/client.ts';
  import { findSchedulers } from '../../session/cluster.svelte.ts';
  import ClusterDialog from '../../session/ClusterDialog.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { cut } from '../../session/cut.svelte.ts';
  import { chooseFiles, chooseSavePath, droppedPaths, fileExists } from '../../session/files.svelte.ts';
  import { models } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { fileName } from '../../theme/format.ts';
  import { form, useFiles } from './apply.svelte.ts';
  import ApplyFiles from './ApplyFiles.svelte';
  import ColumnMapping from './ColumnMapping.svelte';
  import MissingValues from './MissingValues.svelte';
  import { mergedOutcome } from './merged-outcome.ts';
  import OutputOptions from './OutputOptions.svelte';
  import ParameterValues from './ParameterValues.svelte';
  import ScoreOptions from './ScoreOptions.svelte';

  const applying = new Action();
  const schedulers = findSchedulers();
  let submitting = $state(false);

  const model = $derived(
    form.modelFile ? { path: form.modelFile } : models.focused && { run: models.focused.id },
  );
  const modelName = $derived(form.modelFile ? fileName(form.modelFile) : (models.focused?.title ?? null));
  const explains = $derived(form.output === 'shapley');
  const input = $derived(
    model && form.paths.length > 0
      ? { model, paths: form.paths, friends: form.friends, trees: explains ? [] : form.trees }
      : null,
  );
  const match = new Query(
    'matchInputs',
    // One bad file must not hold up a production.
    () => input && { ...input, firstOnly: form.output === 'each' },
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
      (explains || !form.marks || threshold !== null),
  );

  const withoutExtension = (path: string): string => path.replace(/\.\w+(:.*)?$/, '');

  const suggestedName = (): string =>
    `${fileName(withoutExtension(form.paths[0]))}-${explains ? 'shapley' : 'scores'}.${form.format}`;

  const at = $derived.by(() => {
    const { name, values = [] } = match.latest?.parameter ?? {};
    const trained = values.map((value) => Number(valueText(value)));
    return name === undefined ? undefined : { name, values: form.at.length > 0 ? form.at : trained };
  });
  const reading = $derived(
    input && { ...input, at, renames, missing: form.missing, guess: form.guess, keep: form.keep },
  );
  const scoring = $derived.by(() => {
    const { name, alongside, variations, addRaw, bestPerEvent } = form;
    const event = bestPerEvent ? form.event : [];
    return reading && { ...reading, name, alongside, variations, threshold, addRaw, bestPerEvent, event };
  });
  const outDir = $derived(form.outDir ?? match.latest?.outDir ?? '');
  const production = $derived(
    scoring && { ...scoring, outDir, copy: form.copy, ...(form.copy && { keep: [] }) },
  );

  function optionsFor(out: string): CallInput<'applyModel'> | null {
    if (explains) return reading && { ...reading, out, explain: { errors: form.errors } };
    const ids = form.idColumn === null ? null : { column: form.idColumn, stem: withoutExtension(out) };
    return scoring && { ...scoring, out, ids };
  }

  // The user has agreed to replace the scores, and so the lists that came with them, but no other files.
  async function refuseToReplaceLists(out: string): Promise<void> {
    if (await fileExists(out)) return;
    for (const list of ['signal', 'background'].map((group) => `${withoutExtension(out)}.${group}.txt`)) {
      if (await fileExists(list))
        throw new InputError(`${list} already exists. Give the scores another name.`);
    }
  }

  async function applyToEach(cluster?: ClusterInput): Promise<void> {
    if (!production) return;
    const { outDir } = production;
    [form.outcome, form.applied] = [null, modelName];
    form.outcome = productionSummary(await call('applyToProduction', { ...production, cluster }), outDir);
  }

  async function applyMerged(): Promise<void> {
    const out = await chooseSavePath(suggestedName());
    const options = out && optionsFor(out);
    if (!options) return;
    if (options.ids) await refuseToReplaceLists(out);
    [form.outcome, form.applied] = [null, modelName];
    form.outcome = mergedOutcome(await call('applyModel', options), options);
  }

  async function ondrop(event: DragEvent): Promise<void> {
    event.preventDefault();
    if (event.dataTransfer) useFiles(await droppedPaths(event.dataTransfer.files));
  }
</script>

<div role="presentation" ondragover={(event) => event.preventDefault()} {ondrop}>
  <Panel title="Apply to new files" note="One score for each row, in order">
    {#snippet actions()}<CopyCommand
        task={{
          kind: 'apply',
          options: !ready ? null : form.output === 'each' ? production : optionsFor(suggestedName()),
        }}
      />{/snippet}
    <Labelled label="Model">
      <span class="truncate" title={form.modelFile}>
        {modelName ?? 'None yet'}
      </span>
      {#if form.modelFile && models.focused}
        <Button kind="quiet" small onclick={() => (form.modelFile = null)}>Use {models.focused.title}</Button>
      {/if}
      <Button small onclick={async () => (form.modelFile = (await chooseFiles()).at(0) ?? form.modelFile)}>
        Use a model file…
      </Button>
    </Labelled>
    <ApplyFiles lacksColumns={missing.length > 0} />
    <InlineError message={match.error}>
      <Button small onclick={() => match.retry()}>Try again</Button>
    </InlineError>
    {#if form.paths.length > 0}
      <Labelled label="Write">
        <Tabs
          segmented
          label="What to write"
          bind:value={form.output}
          options={[
            { value: 'merged', label: 'One file of scores' },
            { value: 'each', label: 'One for each input' },
            { value: 'shapley', label: 'Shapley values' },
          ]}
        />
      </Labelled>
    {/if}
    {#if match.latest}
      <ColumnMapping match={match.latest} />
      {#if at}<ParameterValues {...at} />{/if}
      <MissingValues />
      <OutputOptions {modelsCut} {outDir} columns={match.latest.columns} />
    {/if}
    <!-- It stays through an error, which one of its own choices may have caused. -->
    {#if input && !explains}<ScoreOptions />{/if}
    <div class="row" {@attach match.latest && reveal}>
      <Button
        kind="primary"
        disabled={!ready || applying.busy}
        onclick={() => applying.run(form.output === 'each' ? applyToEach : applyMerged)}
      >
        {form.output === 'each' ? 'Write scores' : explains ? 'Write values…' : 'Write scores…'}
      </Button>
      {#if form.output === 'each' && schedulers.value?.length}
        <Button disabled={!ready || applying.busy} onclick={() => (submitting = true)}>
          On the cluster…
        </Button>
      {/if}
    </div>
    <InlineError message={applying.error} />
    {#if form.outcome}
      <div class="outcome stack" {@attach reveal}>
        {#if form.applied && form.applied !== modelName}<p class="hint">Earlier, with {form.applied}:</p>{/if}
        <div class="done" role="status">
          {#each form.outcome.lines as line, index (index)}<p>{line}</p>{/each}
        </div>
        {#each form.outcome.failures as message, index (index)}<InlineError {message} />{/each}
      </div>
    {/if}
  </Panel>
</div>
{#if submitting}
  <ClusterDialog
    order={{ kind: 'apply', options: production }}
    onsubmit={(cluster) => applying.run(() => applyToEach(cluster))}
    onclose={() => (submitting = false)}
  />
{/if}

<style>
  .outcome {
    max-height: 280px;
    overflow: auto;
    gap: 8px;
  }
</style>

<script lang="ts">
  import { parseEdges } from '../../../../src-main/contract/fit.ts';
  import { listed } from '../../../../src-main/contract/wording.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Section from '../../../controls/Section.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import BlindingButton from '../../../session/BlindingButton.svelte';
  import { call } from '../../../session/client.ts';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { chooseSavePath } from '../../../session/files.svelte.ts';
  import type { TrainedModel } from '../../../session/models.svelte.ts';
  import type { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { fileName } from '../../../theme/format.ts';
  import ModelCommand from '../../export/ModelCommand.svelte';
  import { setEdges } from './edges.ts';

  const { model, query }: { model: TrainedModel; query: Query<'binnedFit'> } = $props();
  const SUGGESTED = { workspace: 'workspace.json', datacard: 'datacard.txt' };

  const fit = $derived(query.latest);
  const writing = new Action();
  /** It is shown only beside the fit that the files hold. */
  let written = $state.raw<{ fit: unknown; order: Partial<typeof SUGGESTED>; files: string[] }>();
  const canWrite = $derived(query.value !== undefined && !writing.busy && !model.run.stale);

  async function write(kind: keyof typeof SUGGESTED): Promise<void> {
    const path = await chooseSavePath(SUGGESTED[kind]);
    if (path === null) return;
    written = undefined;
    written = { fit, order: { [kind]: path }, files: await call('writeFit', { id: model.id, [kind]: path }) };
  }
</script>

<Section title="Binned fit">
  {#snippet actions()}<ModelCommand {model} kind="outputs" options={written?.order ?? SUGGESTED} />{/snippet}
  {#if fit}
    <TextField
      label="Edges"
      placeholder="One bin"
      value={fit.edges.slice(1, -1).join(', ')}
      oncommit={(text) => setEdges(parseEdges(text))}
    />
    {#each [fit.basis, ...fit.notes] as note (note)}<p class="hint">{note}</p>{/each}
  {/if}
  <div class="row wrap">
    {#if session.analysis.evaluation.fitEdges}
      <Button small onclick={() => editEvaluation({ fitEdges: undefined })}>Automatic bins</Button>
    {/if}
    {#if fit?.data}<BlindingButton />{/if}
  </div>
  <div class="row wrap">
    <Button small disabled={!canWrite} onclick={() => writing.run(() => write('workspace'))}>
      pyhf workspace…
    </Button>
    <Button
      small
      title="It follows Combine's documentation, but is untried in Combine"
      disabled={!canWrite}
      onclick={() => writing.run(() => write('datacard'))}
    >
      Combine card…
    </Button>
  </div>
  <InlineError message={writing.error} />
  {#if written && written.fit === query.value}
    <p class="done" role="status">Wrote {listed(written.files.map(fileName))}.</p>
  {/if}
</Section>

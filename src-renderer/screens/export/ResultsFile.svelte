<script lang="ts" module>
  import { RESULTS_BINS } from '../../../src-main/contract/exports.ts';
  import { remembered } from '../../session/remembered.svelte.ts';

  const form = remembered('export.results', { bins: RESULTS_BINS, withOthers: false }, { isWork: true });
</script>

<script lang="ts">
  import { counted } from '../../../src-main/contract/wording.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { call } from '../../session/client.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import { models, type TrainedModel } from '../../session/models.svelte.ts';
  import ModelCommand from './ModelCommand.svelte';

  const { model }: { model: TrainedModel } = $props();

  const SUGGESTED_NAME = 'results.root';
  const writing = new Action();
  let written = $state.raw<{ id: string; out: string; trees: string[]; histograms: string[] }>();

  const others = $derived(
    models.all.filter(({ id, run, result }) => id !== model.id && !run.stale && !result.retrained),
  );
  const added = $derived(form.withOthers ? others.map(({ id }) => id) : []);

  async function write(): Promise<void> {
    const ids = [model.id, ...added];
    const out = await chooseSavePath(SUGGESTED_NAME);
    if (out === null) return;
    written = undefined;
    written = { id: ids[0], out, ...(await call('writeResults', { models: ids, out, bins: form.bins })) };
  }
</script>

<Panel title="Results in ROOT">
  {#snippet actions()}<ModelCommand
      {model}
      kind="outputs"
      options={{ results: written?.out ?? SUGGESTED_NAME, resultsBins: form.bins, others: added }}
    />{/snippet}
  <p class="muted">
    The training and test events with their class, sample, weight and score, and each sample's weighted scores
    as a histogram.
  </p>
  <Labelled label="Bins">
    <NumberField
      label="Bins"
      value={form.bins}
      min={1}
      max={10_000}
      integer
      oncommit={(value) => (form.bins = value)}
    />
  </Labelled>
  {#if others.length > 0}
    <Checkbox
      label="Add the scores of {counted(others.length, 'other model')}"
      checked={form.withOthers}
      onchange={(checked) => (form.withOthers = checked)}
    />
  {/if}
  <div><Button disabled={writing.busy} onclick={() => writing.run(write)}>Write results…</Button></div>
  <InlineError message={writing.error} />
  {#if written?.id === model.id}
    <p class="done" role="status">
      {written.out} holds {written.trees.join(', ')} and {counted(written.histograms.length, 'histogram')}.
    </p>
  {/if}
</Panel>

<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.reweighting', { variable: '', showsFactors: false });
</script>

<script lang="ts">
  import type { Reweighting } from '../../../../src-main/contract/reweighting.ts';
  import {
    ABSORBS_SIGNAL,
    appliedReweighting,
    mayAbsorbSignal,
  } from '../../../../src-main/contract/runs/reweight.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import FindingCard from '../../../controls/FindingCard.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import { call } from '../../../session/client.ts';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { chooseSavePath } from '../../../session/files.svelte.ts';
  import { navigation } from '../../../session/navigation.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { form } from '../../export/apply.svelte.ts';
  import Formats from '../../export/Formats.svelte';
  import Agreement from './Agreement.svelte';
  import Closure from './Closure.svelte';
  import Factors from './Factors.svelte';
  import { askAboutSignal } from './question.ts';
  import ReweightingDialog from './ReweightingDialog.svelte';
  import { namesAmong, reweighterText } from './words.ts';

  const { reweighting }: { reweighting: Reweighting } = $props();
  const NAME = 'reweighter';

  const task = new Task('reweight', () => session.analysis.reweighting, { auto: true });
  const isApplied = $derived(appliedReweighting(session.analysis) !== null);
  const isSearch = $derived(mayAbsorbSignal(session.analysis, reweighting));
  const acting = new Action();
  let editing = $state(false);
  let exporting = $state<string | null>(null);
  let saved = $state<{ id: string; path: string }>();

  const setApplied = (applied: number[]): Promise<unknown> =>
    acting.run(() => session.edit(({ reweighting: now }) => ({ reweighting: now && { ...now, applied } })));

  async function addToWeight(): Promise<void> {
    const answer = await askAboutSignal(reweighting);
    if (answer === 'add') await setApplied(reweighting.from);
    editing = answer === 'choose';
  }

  async function save(id: string): Promise<string | null> {
    const path = await chooseSavePath(`${NAME}.json`);
    if (path === null) return null;
    await call('saveModel', { id, path });
    saved = { id, path };
    return path;
  }

  async function applyToFiles(id: string): Promise<void> {
    const path = saved?.id === id ? saved.path : await save(id);
    if (path === null) return;
    form.modelFile = path;
    navigation.step = 'export';
  }
</script>

<div class="row">
  <p class="grow">
    {reweighterText(session.analysis, reweighting)}
    {#if isApplied}The factor is in the weight of {namesAmong(session.analysis, reweighting.applied)}.{/if}
  </p>
  <CopyCommand {task} />
  <Button small kind="quiet" onclick={() => session.edit({ reweighting: null })}>Remove</Button>
  <Button small onclick={() => (editing = true)}>Change…</Button>
  {#if isApplied}
    <Button small onclick={() => setApplied([])}>Take out of the weight</Button>
  {:else}
    <Button small kind="primary" disabled={!task.result} onclick={addToWeight}>Add to the weight</Button>
  {/if}
</div>
{#if isSearch}<p class="hint">{ABSORBS_SIGNAL}</p>{/if}
<InlineError message={acting.error} />
<TaskView {task} title="No factors yet" action="Reweight">
  {#snippet children(result, { id })}
    {const variable = $derived(
      result.variables.find(({ name }) => name === look.variable) ?? result.variables[0],
    )}
    {#each result.warnings as message, index (index)}
      <FindingCard
        finding={{ kind: 'reweighting', columns: [], message, handled: false, fixes: [] }}
        onfix={() => null}
      />
    {/each}
    <Grid columns="minmax(0, 5fr) minmax(0, 6fr)" rows="minmax(400px, 1fr)">
      <Panel title="Agreement">
        {#snippet actions()}
          <Button
            small
            kind="quiet"
            pressed={look.showsFactors}
            onclick={() => (look.showsFactors = !look.showsFactors)}
          >
            Show the factors
          </Button>
        {/snippet}
        <Agreement
          {result}
          picked={look.showsFactors ? undefined : variable.name}
          onpick={({ name }) => Object.assign(look, { variable: name, showsFactors: false })}
        />
        <div class="row">
          <Button small onclick={() => acting.run(() => save(id))}>Save model…</Button>
          <Button small onclick={() => acting.run(() => applyToFiles(id))}>Apply to files…</Button>
          <Button small onclick={() => (exporting = id)}>Export…</Button>
        </div>
        {#if saved?.id === id}
          <p class="done" role="status">
            Saved as {saved.path}.
            {result.byEventId
              ? 'It picks its fold by the event ID.'
              : 'With no event ID, it is the average of its folds.'}
          </p>
        {/if}
      </Panel>
      {#if look.showsFactors}<Factors factors={result.factors} />{:else}<Closure {variable} />{/if}
    </Grid>
  {/snippet}
</TaskView>

{#if editing}<ReweightingDialog given={reweighting} onclose={() => (editing = false)} />{/if}
{#if exporting !== null}
  <Dialog title="Export the reweighter" width={720} onclose={() => (exporting = null)}>
    <Formats model={{ id: exporting, result: { learner: NAME } }} />
  </Dialog>
{/if}

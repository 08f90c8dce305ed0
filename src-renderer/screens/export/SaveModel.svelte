<script lang="ts">
  import Save from '@lucide/svelte/icons/save';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Select from '../../controls/Select.svelte';
  import { call } from '../../session/client.ts';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { cut, review } from '../../session/cut.svelte.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { models, type TrainedModel } from '../../session/models.svelte.ts';
  import NoModel from '../../session/NoModel.svelte';
  import { counted, formatEstimate } from '../../theme/format.ts';

  const saving = new Action();
  let saved = $state<{ id: string; path: string }>();

  async function save({ id, result }: TrainedModel): Promise<void> {
    const path = await chooseSavePath(`${result.learner}.json`);
    if (path === null) return;
    await call('saveModel', { id, path });
    saved = { id, path };
  }
</script>

<Panel title="Save the model">
  {#snippet actions()}
    {#if models.focused}
      {const { run, result } = $derived(models.focused)}
      <ModelBadges model={models.focused} />
      {#if run.kind === 'train' && !run.stale}
        <CopyCommand
          task={{
            kind: 'train',
            options: { learner: result.learner, out: saved?.path ?? `${result.learner}.json` },
          }}
        />
      {/if}
    {/if}
  {/snippet}
  {#if models.focused}
    {const model = $derived(models.focused)}
    {const { test, features } = $derived(model.result)}
    {const findings = $derived(review.value?.filter(({ handled }) => !handled).length)}
    <Select
      label="Model to save"
      value={model.id}
      options={models.all.map(({ id, title }) => ({ value: id, label: title }))}
      onchange={(id) => models.focus({ id })}
    />
    <table class="facts">
      <tbody>
        <tr>
          <td class="muted">Test AUC</td><td>
            {test ? formatEstimate(test.auc, test.aucError) : 'No events held out'}
          </td>
        </tr>
        <tr>
          <td class="muted">Cut on the score</td><td>
            {cut.choice.loading ? 'Choosing…' : (cut.choice.value?.score ?? '–')}
          </td>
        </tr>
        <tr>
          <td class="muted">Review</td><td>
            {findings === undefined ? '–' : counted(findings, 'open finding')}
          </td>
        </tr>
        <tr><td class="muted">Features</td><td>{features.length}</td></tr>
      </tbody>
    </table>
    <p class="features hint">{features.join(', ')}</p>
    <p class="muted">
      One JSON file holds the model with its formulas, preselection and missing values: all that it needs to
      score new files.
    </p>
    <div>
      <Button kind="primary" icon={Save} disabled={saving.busy} onclick={() => saving.run(() => save(model))}>
        Save model…
      </Button>
    </div>
    <InlineError message={saving.error} />
    {#if saved?.id === model.id && !saving.error}<p class="done" role="status">Saved as {saved.path}</p>{/if}
  {:else}
    <NoModel />
  {/if}
</Panel>

<style>
  .features {
    max-height: 96px;
    margin-top: -8px;
    overflow: auto;
  }
</style>

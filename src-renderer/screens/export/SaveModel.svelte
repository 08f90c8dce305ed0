<script lang="ts">
  import Save from '@lucide/svelte/icons/save';
  import { metricOf } from '../../session/target.ts';
  import type { ChosenCut } from '../../../src-main/contract/models.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';

  import { call } from '../../session/client.ts';

  import { cut, noOpenFindings, openFindings, review } from '../../session/cut.svelte.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';

  import { type AnyModel, isClassifier, models } from '../../session/models.svelte.ts';
  import NoModel from '../../session/NoModel.svelte';
  import SignalSelect from '../../session/SignalSelect.svelte';
  import { mainFigure } from '../../../src-main/statistics/comparison.ts';
  import { formatEstimate } from '../../theme/format.ts';
  import { showEvaluation } from '../evaluate/view.svelte.ts';
  import ModelCommand from './ModelCommand.svelte';

  const saving = new Action();
  let saved = $state<{ id: string; path: string; cut?: ChosenCut }>();

  const suggestedName = ({ result }: AnyModel): string => `${result.learner}.json`;

  async function save(model: AnyModel): Promise<void> {
    const { id } = model;
    const path = await chooseSavePath(suggestedName(model));
    if (path === null) return;
    const chosen = isClassifier(model) ? await call('chosenCut', { id }) : undefined;
    await call('saveModel', { id, path });
    saved = { id, path, cut: chosen };
  }
</script>

<Panel title="Save the model">
  {#snippet actions()}{#if models.focused}<ModelCommand
        model={models.focused}
        kind="outputs"
        options={{ out: saved?.path ?? suggestedName(models.focused) }}
      />{/if}{/snippet}
  {#if models.focused}
    {const model = $derived(models.focused)}
    {const { test, features } = $derived(model.result)}

    <table class="facts">
      <tbody>
        <tr>
          <td class="muted">Test {metricOf(model).title}</td><td>
            {test ? formatEstimate(mainFigure(test).value, mainFigure(test).error) : 'No events held out'}
          </td>
        </tr>
        {#if isClassifier(model)}<tr>
            <td class="muted">Signal</td><td>
              {#if cut.signals.length > 1}<SignalSelect />{:else}{cut.signal}{/if}
            </td>
          </tr>
          <tr>
            <td class="muted">Cut on the score</td><td>
              {cut.choice.loading ? 'Choosing…' : (cut.choice.value?.score ?? '–')}
            </td>
          </tr>
          {#each cut.choice.value?.points ?? [] as point (point.name)}
            <tr><td class="muted">Working point {point.name}</td><td>{point.cut}</td></tr>
          {/each}
        {/if}
        <tr>
          <td class="muted">Review</td><td>
            {#if review.loading || !review.value}–{:else if openFindings() === 0}{noOpenFindings()}{:else}<button
                class="link"
                onclick={() => showEvaluation('review')}
              >
                {counted(openFindings(), 'open finding')}
              </button>{/if}
          </td>
        </tr>
        <tr><td class="muted">Features</td><td>{features.length}</td></tr>
      </tbody>
    </table>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keys scroll it) -->
    <p class="features hint" tabindex="0">{features.join(', ')}</p>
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
    {#if saved?.id === model.id && !saving.error}<p class="done" role="status">
        Saved as {saved.path}{saved.cut
          ? `, with the cut at ${saved.cut.score} for ${saved.cut.signal}`
          : ''}.
      </p>{/if}
  {:else}
    <NoModel />
  {/if}
</Panel>

<style>
  .link {
    color: var(--warning);
  }

  .features {
    max-height: 48px;
    margin-top: -8px;
    overflow: auto;
  }
</style>

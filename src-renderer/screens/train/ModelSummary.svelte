<script lang="ts">
  import { isOutOfFold, targetOfResult } from '../../../src-main/contract/runs/train.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import { headline, mainFigure } from '../../../src-main/statistics/comparison.ts';
  import Button from '../../controls/Button.svelte';
  import Panel from '../../controls/Panel.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { openFindings } from '../../session/cut.svelte.ts';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { changedSettings, models, type AnyModel } from '../../session/models.svelte.ts';

  import { startRun } from '../../session/runs.svelte.ts';
  import { formatDuration, formatFigure, formatFixed, formatPercent } from '../../theme/format.ts';
  import { showEvaluation } from '../evaluate/view.svelte.ts';

  const { model }: { model: AnyModel } = $props();
  const { result, run } = $derived(model);
  const measured = $derived(headline(result));
  const { title, value, error } = $derived(mainFigure(measured));
</script>

<Panel title={model.title}>
  {#snippet actions()}<ModelBadges {model} />{#if run.kind !== 'train' || 'design' in run.options}<CopyCommand
        task={{ kind: 'outputs', options: { model: model.id } }}
      />{/if}{/snippet}
  <div>
    <p class="hint">
      {#if result.test}{title} on the test events
      {:else if isOutOfFold(result)}{title} on the training events, out-of-fold
      {:else}{title} on the training events, which flatters it{/if}
    </p>
    <p class="number">
      <b>{formatFigure(value)}</b> <span class="muted">± {formatFigure(error, value)}</span>
    </p>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keys scroll it) -->
  <div class="details" tabindex="0">
    <table class="facts">
      <tbody>
        <tr>
          <td class="muted">Training {title}</td><td>{formatFigure(mainFigure(result.train).value)}</td>
        </tr>
        {#if result.outOfBag}
          <tr><td class="muted">Out-of-bag AUC</td><td>{formatFixed(result.outOfBag.auc, 4)}</td></tr>
          <tr>
            <td class="muted">Out-of-bag accuracy</td><td>{formatPercent(result.outOfBag.accuracy)}</td>
          </tr>
        {/if}
        {#if 'rmse' in measured}
          <tr><td class="muted">MAE</td><td>{formatFigure(measured.mae.value)}</td></tr>
          <tr><td class="muted">The target's own spread</td><td>{formatFigure(measured.spread)}</td></tr>
        {:else if targetOfResult(result) === 'multiclass'}
          <tr><td class="muted">AUC of the discriminant</td><td>{formatFixed(measured.auc, 4)}</td></tr>
        {:else}
          <tr>
            <td class="muted">Weighted balanced accuracy at 0.5</td><td>
              {formatPercent(measured.balancedAccuracy)}
            </td>
          </tr>
        {/if}
        <tr>
          <td class="muted">Trained on</td>
          <td>{counted(result.features.length, 'feature')} in {formatDuration(result.fitSeconds)}</td>
        </tr>
        {#each changedSettings(result) as { label, value } (label)}
          <tr><td class="muted">{label}</td><td>{value}</td></tr>
        {/each}
      </tbody>
    </table>
    {#each result.notes as note, index (index)}<p class="hint">{note}</p>{/each}
  </div>
  <div class="row wrap">
    <Button passive onclick={() => showEvaluation('overview')}>Evaluate it</Button>
    {#if openFindings() > 0}
      <button class="link" onclick={() => showEvaluation('review')}>
        {counted(openFindings(), 'finding')}
      </button>
    {/if}
    <span class="grow"></span>
    {#if result.test && !result.retrained && run.kind !== 'outsideModel'}
      <Button
        kind="quiet"
        passive={false}
        small
        title="Trains it again with the test events too, and keeps today's figures as its estimate"
        onclick={async () => models.focus(await startRun('retrain', { model: model.id }))}
      >
        Retrain on all
      </Button>
    {/if}
  </div>
</Panel>

<style>
  b {
    font-size: 28px;
    font-weight: 600;
    line-height: 36px;
    letter-spacing: -0.02em;
  }

  .details {
    flex: 1 1 0;
    min-height: 88px;
    overflow: auto;
  }

  .details p {
    margin-top: 8px;
  }

  .link {
    color: var(--warning);
  }
</style>

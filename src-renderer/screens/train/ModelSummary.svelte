<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import Panel from '../../controls/Panel.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { review } from '../../session/cut.svelte.ts';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { findLearner, models, type TrainedModel } from '../../session/models.svelte.ts';
  import { navigation } from '../../session/navigation.svelte.ts';
  import { runsOf, startRun } from '../../session/runs.svelte.ts';
  import { counted, formatDuration, formatFixed, formatPercent } from '../../theme/format.ts';
  import { view as evaluateView } from '../evaluate/view.svelte.ts';

  const { model }: { model: TrainedModel } = $props();
  const { result, run } = $derived(model);
  const measured = $derived(result.test ?? result.train);
  const declarations = $derived(findLearner(result.learner)?.settings ?? {});
  const changed = $derived(
    Object.entries(result.settings).filter(
      ([name, value]) => String(value) !== String(declarations[name]?.default),
    ),
  );
  const findings = $derived(review.loading ? [] : (review.value ?? []).filter(({ handled }) => !handled));

  // One command can train single learners and then combine or retrain them, but no deeper.
  const hasCommand = $derived.by(() => {
    const { options } = run;
    const bases = 'models' in options ? options.models : 'model' in options ? [options.model] : [];
    return bases.length > 0 && bases.every((base) => runsOf('train').some(({ id }) => id === base));
  });

  function evaluate(tab: typeof evaluateView.tab): void {
    evaluateView.tab = tab;
    navigation.step = 'evaluate';
  }
</script>

<Panel title={model.title}>
  {#snippet actions()}<ModelBadges {model} />{#if hasCommand}<CopyCommand task={run} />{/if}{/snippet}
  <div>
    <p class="hint">
      {result.test ? 'AUC on the test events' : 'AUC on the training events, which flatters it'}
    </p>
    <p class="number">
      <b>{formatFixed(measured.auc, 4)}</b> <span class="muted">± {formatFixed(measured.aucError, 4)}</span>
    </p>
  </div>
  <div class="details">
    <table class="facts">
      <tbody>
        <tr><td class="muted">Training AUC</td><td>{formatFixed(result.train.auc, 4)}</td></tr>
        {#if result.outOfBag}
          <tr><td class="muted">Out-of-bag AUC</td><td>{formatFixed(result.outOfBag.auc, 4)}</td></tr>
          <tr>
            <td class="muted">Out-of-bag accuracy</td><td>{formatPercent(result.outOfBag.accuracy)}</td>
          </tr>
        {/if}
        <tr><td class="muted">Balanced accuracy</td><td>{formatPercent(measured.balancedAccuracy)}</td></tr>
        <tr>
          <td class="muted">Trained on</td>
          <td>{counted(result.features.length, 'feature')} in {formatDuration(result.fitSeconds)}</td>
        </tr>
        {#each changed as [name, value] (name)}
          <tr><td class="muted">{declarations[name]?.label ?? name}</td><td>{value}</td></tr>
        {/each}
      </tbody>
    </table>
    {#each result.notes as note, index (index)}<p class="hint">{note}</p>{/each}
  </div>
  <div class="row wrap">
    <Button onclick={() => evaluate('overview')}>Evaluate it</Button>
    {#if findings.length > 0}
      <button class="findings" onclick={() => evaluate('review')}>
        {counted(findings.length, 'finding')}
      </button>
    {/if}
    <span class="grow"></span>
    {#if result.test && !result.retrained && run.kind !== 'outsideModel'}
      <Button
        kind="quiet"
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

  .findings {
    color: var(--warning);
    text-decoration: underline;
    text-underline-offset: 3px;
  }
</style>

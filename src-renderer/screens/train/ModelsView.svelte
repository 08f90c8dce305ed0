<script lang="ts">
  import PredictionFigure from '../evaluate/regression/PredictionFigure.svelte';
  import { regresses, targetTitle } from '../../session/target.ts';
  import { chosenFeatures } from '../../../src-main/contract/analysis.ts';
  import { isRegression } from '../../../src-main/contract/runs/train.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Button from '../../controls/Button.svelte';
  import EmptyState from '../../controls/EmptyState.svelte';
  import Grid from '../../controls/Grid.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';
  import ScoresFigure from '../../plots/ScoresFigure.svelte';
  import TrainingCurve from '../../plots/TrainingCurve.svelte';
  import { call } from '../../session/client.ts';
  import { overview } from '../../session/data.ts';
  import JobProgress from '../../session/JobProgress.svelte';
  import { learnerTitle, type ModelRun, models } from '../../session/models.svelte.ts';
  import ModelView from '../../session/ModelView.svelte';
  import { navigation } from '../../session/navigation.svelte.ts';
  import { jobOf, pointsOf } from '../../session/runs.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import type { Task } from '../../session/task.svelte.ts';
  import { headline } from '../../../src-main/statistics/comparison.ts';
  import Leaderboard from './Leaderboard.svelte';
  import ModelSummary from './ModelSummary.svelte';

  const { training, ontrain }: { training: Task<'train'>; ontrain(): unknown } = $props();

  const LAYOUT = {
    columns: 'minmax(0, 1fr) clamp(300px, 30%, 420px)',
    rows: 'max(320px, 50vh)',
    fixed: true,
  };

  const running = $derived(models.runs.filter(({ state }) => state === 'running'));
  const current = $derived(running.find((run) => jobOf(run)?.queued === false) ?? running.at(0));
  const job = $derived(current && jobOf(current));
  const otherFailures = $derived(
    models.runs.filter(
      ({ id, stale, failure }) =>
        id !== training.run?.id && !stale && failure && failure.cause !== 'cancelled',
    ),
  );

  const lackingClass = $derived(
    (['signal', 'background'] as const)
      .slice(0, regresses() ? 1 : 2)
      .find((group) => overview.value?.train[group].rows === 0),
  );

  function titleOf({ options }: ModelRun): string {
    if ('method' in options) return learnerTitle(options.method);
    if ('name' in options) return options.name;
    return 'model' in options
      ? 'Retraining on all events'
      : learnerTitle(options.learner ?? session.analysis.learner);
  }

  const cancelAll = (): Promise<unknown> =>
    Promise.all(running.toReversed().map(({ id }) => call('cancelJob', { id })));
</script>

{#if !training.running && training.failure?.cause !== 'cancelled'}
  <InlineError message={training.failure?.message}>
    <Button small onclick={ontrain}>Try again</Button>
  </InlineError>
{/if}
{#each otherFailures as run (run.id)}<InlineError message="{titleOf(run)}: {run.failure?.message}" />{/each}

{#if current || models.focused}
  {#if current}
    <Grid {...LAYOUT}>
      {#if pointsOf(current).length > 0}
        <TrainingCurve points={pointsOf(current)} note={titleOf(current)} />
      {:else}
        <Panel title="Training curve">
          <EmptyState title="Working" hint="Learners that iterate draw their loss here." />
        </Panel>
      {/if}
      <Panel title={titleOf(current)}>
        {#if job}<JobProgress {job} stacked />{/if}
        {#if running.length > 1}
          <div class="row">
            <span class="muted grow">{running.length - 1} more to train</span>
            <Button small onclick={cancelAll}>Cancel all</Button>
          </div>
        {/if}
      </Panel>
    </Grid>
  {:else if models.focused}
    <div class="stack focused">
      <ModelView model={models.focused}>
        <Grid {...LAYOUT}>
          {const { result, title } = $derived(models.focused)}
          {#if result.curve.length > 0}
            <TrainingCurve points={result.curve} bestRound={result.bestRound} note={title} />
          {:else if isRegression(result)}
            <PredictionFigure performance={headline(result)} quantity={targetTitle(result)} note={title} />
          {:else}
            <ScoresFigure train={result.train} unseen={result.test} note={title} />
          {/if}
          <ModelSummary model={models.focused} />
        </Grid>
      </ModelView>
    </div>
  {/if}
  <Leaderboard />
{:else if lackingClass}
  <EmptyState
    title="There are no {regresses() ? '' : lackingClass} events to train on"
    hint="Give the samples their roles, choose a label, or loosen the cuts."
  >
    <Button kind="primary" onclick={() => (navigation.step = 'data')}>Go to Data</Button>
  </EmptyState>
{:else}
  {const { learner } = $derived(session.analysis)}
  <EmptyState
    title={training.failure?.cause === 'cancelled' ? 'Training was cancelled' : 'Ready to train'}
    hint="{learnerTitle(learner)} on {counted(
      chosenFeatures(session.analysis).length,
      'feature',
    )}. The default settings suit most samples, and Auto makes every choice for you."
  >
    <Button kind="primary" onclick={ontrain}>Start training</Button>
  </EmptyState>
{/if}

<style>
  .focused {
    flex: none;
  }
</style>

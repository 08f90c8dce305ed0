<script lang="ts">
  import type { CrossValidation, FoldScore } from '../../../src-main/contract/runs/cross-validate.ts';
  import NumberField from '../../controls/NumberField.svelte';
  import Band from '../../marks/Band.svelte';
  import Rule from '../../marks/Rule.svelte';
  import { paddedRange } from '../../marks/axes.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { SIGNAL } from '../../theme/colors.ts';
  import { formatEstimate } from '../../theme/format.ts';
  import { study } from './measured.ts';
  import StudyView from './StudyView.svelte';
  import { view } from './view.svelte.ts';

  const task = study('crossValidate', () => ({ folds: view.folds, repeats: view.repeats }));
</script>

{#snippet controls()}
  <NumberField
    small
    label="Folds"
    integer
    min={2}
    max={100}
    width={36}
    value={view.folds}
    oncommit={(folds) => (view.folds = folds)}
  />
  <span class="hint">folds ×</span>
  <NumberField
    small
    label="Repeats"
    integer
    min={1}
    max={100}
    width={36}
    value={view.repeats}
    oncommit={(repeats) => (view.repeats = repeats)}
  />
  <CopyCommand {task} />
{/snippet}

{#snippet figure(folds: FoldScore[], summary?: CrossValidation)}
  {const count = $derived(summary ? folds.length : view.folds * view.repeats)}
  <CurvesFigure
    title="Cross-validation"
    curves={[
      {
        label: summary
          ? `AUC ${formatEstimate(summary.auc.mean, summary.auc.sd)}, accuracy ${formatEstimate(summary.accuracy.mean, summary.accuracy.sd)} (mean ± s.d.)`
          : 'AUC',
        color: SIGNAL,
        mark: 'point',
        points: folds.map(({ auc }, index) => ({ x: index + 1, y: auc })),
      },
    ]}
    x={{ label: 'Fold', integer: true, domain: [0.5, count + 0.5] }}
    y={{
      label: 'AUC',
      domain: paddedRange(
        folds.map(({ auc }) => auc),
        { room: 0.4 },
      ),
    }}
    {controls}
  >
    {#snippet behind()}
      {#if summary}
        {const { mean, sd } = $derived(summary.auc)}
        <Band
          slices={[0, count + 1].map((at) => ({ at, low: mean - sd, high: mean + sd }))}
          color={SIGNAL}
          opacity={0.12}
        />
        <Rule y={mean} color={SIGNAL} />
      {/if}
    {/snippet}
  </CurvesFigure>
{/snippet}

<StudyView
  {task}
  title="Cross-validation"
  question="How much does the AUC vary?"
  hint="Refits the model on folds of the training events, stratified by sample, with each event's rows kept together."
  {controls}
>
  {#snippet live(folds)}{@render figure(folds)}{/snippet}
  {#snippet children(result)}{@render figure(result.folds, result)}{/snippet}
</StudyView>

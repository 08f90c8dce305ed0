<script lang="ts">
  import { max } from 'd3';
  import { models } from '../../session/models.svelte.ts';
  import {
    FOLD_FIGURES,
    type FoldScore,
    type Spread,
  } from '../../../src-main/contract/runs/cross-validate.ts';
  import type { ResultOf } from '../../../src-main/contract/runs/index.ts';
  import NumberField from '../../controls/NumberField.svelte';
  import Band from '../../marks/Band.svelte';
  import Rule from '../../marks/Rule.svelte';
  import { paddedRange } from '../../marks/axes.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { diagnose } from '../../session/diagnostics.ts';
  import RunElsewhere from '../../session/RunElsewhere.svelte';
  import { targetOfResult } from '../../../src-main/contract/runs/train.ts';
  import { SIGNAL } from '../../theme/colors.ts';
  import { formatEstimate } from '../../theme/format.ts';
  import AddOthers from './AddOthers.svelte';
  import { overlaidResults } from './measured.ts';
  import StudyView from './StudyView.svelte';
  import { view } from './view.svelte.ts';

  interface Series {
    label: string;
    color: string;
    folds: FoldScore[];
    summary?: Spread;
  }

  const task = diagnose('crossValidate', () => ({ folds: view.folds, repeats: view.repeats }));

  const SHOWN = {
    binary: ['auc', 'accuracy'],
    multiclass: ['logLoss', 'auc'],
    regression: ['rmse', 'mae'],
  } as const;
  const [first, second] = $derived(SHOWN[models.focused ? targetOfResult(models.focused.result) : 'binary']);
  const metric = $derived(FOLD_FIGURES[first]);
  const spread = (own?: Spread): string => formatEstimate(own?.mean ?? NaN, own?.sd ?? NaN);

  const finished = (own: ResultOf<'crossValidate'>): Series[] =>
    overlaidResults(task, own).map(({ title, color, study }, _, { length }) => ({
      label:
        length > 1
          ? `${title}: ${spread(study[first])}`
          : `${metric} ${spread(study[first])}, ${second === 'accuracy' ? second : FOLD_FIGURES[second]} ${spread(study[second])} (mean ± s.d.)`,
      color,
      folds: study.folds,
      summary: study[first],
    }));
</script>

{#snippet controls()}
  <AddOthers {task} />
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
  <RunElsewhere {task} />
{/snippet}

{#snippet figure(series: Series[], equalSignals = false)}
  {const count = $derived(
    max(series, ({ folds, summary }) => (summary ? folds.length : view.folds * view.repeats)) ?? 0,
  )}
  {const aucs = $derived(series.flatMap(({ folds }) => folds.map((fold) => fold[first] ?? NaN)))}
  <CurvesFigure
    title="Cross-validation"
    curves={series.map(({ label, color, folds }) => ({
      label,
      color,
      mark: 'point',
      points: folds.map((fold, index) => ({ x: index + 1, y: fold[first] ?? NaN })),
    }))}
    x={{ label: 'Fold', integer: true, domain: [0.5, count + 0.5] }}
    y={{
      label: equalSignals ? 'AUC, signals weighted equally' : metric,
      domain: paddedRange(aucs, { room: 0.3 }),
    }}
    {controls}
  >
    {#snippet behind()}
      {#each series as { color, summary }, index (index)}
        {#if summary}
          {const { mean, sd } = $derived(summary)}
          <Band
            slices={[0, count + 1].map((at) => ({ at, low: mean - sd, high: mean + sd }))}
            {color}
            opacity={0.12}
          />
          <Rule y={mean} {color} />
        {/if}
      {/each}
    {/snippet}
  </CurvesFigure>
{/snippet}

<StudyView
  {task}
  title="Cross-validation"
  question="How much does the {metric} vary?"
  hint="Refits the model on folds of the training events, stratified by sample, with each event's rows kept together."
  {controls}
>
  {#snippet live(folds)}{@render figure([{ label: metric, color: SIGNAL, folds }])}{/snippet}
  {#snippet children(result)}{@render figure(finished(result), result.equalSignals)}{/snippet}
</StudyView>

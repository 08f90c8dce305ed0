<script lang="ts">
  import { max } from 'd3';
  import type { FoldScore, Spread } from '../../../src-main/contract/runs/cross-validate.ts';
  import type { ResultOf } from '../../../src-main/contract/runs/index.ts';
  import NumberField from '../../controls/NumberField.svelte';
  import Band from '../../marks/Band.svelte';
  import Rule from '../../marks/Rule.svelte';
  import { paddedRange } from '../../marks/axes.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { diagnose } from '../../session/diagnostics.ts';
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

  const spread = ({ mean, sd }: Spread): string => formatEstimate(mean, sd);

  const finished = (own: ResultOf<'crossValidate'>): Series[] =>
    overlaidResults(task, own).map(({ title, color, study: { auc, accuracy, folds } }, _, { length }) => ({
      label:
        length > 1
          ? `${title}: ${spread(auc)}`
          : `AUC ${spread(auc)}, accuracy ${spread(accuracy)} (mean ± s.d.)`,
      color,
      folds,
      summary: auc,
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
{/snippet}

{#snippet figure(series: Series[], equalSignals = false)}
  {const count = $derived(
    max(series, ({ folds, summary }) => (summary ? folds.length : view.folds * view.repeats)) ?? 0,
  )}
  {const aucs = $derived(series.flatMap(({ folds }) => folds.map(({ auc }) => auc)))}
  <CurvesFigure
    title="Cross-validation"
    curves={series.map(({ label, color, folds }) => ({
      label,
      color,
      mark: 'point',
      points: folds.map(({ auc }, index) => ({ x: index + 1, y: auc })),
    }))}
    x={{ label: 'Fold', integer: true, domain: [0.5, count + 0.5] }}
    y={{
      label: equalSignals ? 'AUC, signals weighted equally' : 'AUC',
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
  question="How much does the AUC vary?"
  hint="Refits the model on folds of the training events, stratified by sample, with each event's rows kept together."
  {controls}
>
  {#snippet live(folds)}{@render figure([{ label: 'AUC', color: SIGNAL, folds }])}{/snippet}
  {#snippet children(result)}{@render figure(finished(result), result.equalSignals)}{/snippet}
</StudyView>

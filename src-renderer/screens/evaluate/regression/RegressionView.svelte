<script lang="ts">
  import MainFigures from '../MainFigures.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import Line from '../../../marks/Line.svelte';
  import { EVENT_NAMES, predictionsOf, shownEvents } from '../measured.ts';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import ShapesFigure from '../../../plots/ShapesFigure.svelte';
  import { heightsOf } from '../../../plots/bins.ts';
  import type { Series } from '../../../plots/series.ts';
  import type { TrainedModel } from '../../../session/models.svelte.ts';
  import { targetTitle } from '../../../session/target.ts';
  import type { RegressionPerformance } from '../../../../src-main/contract/performance.ts';
  import type { RegressionResult } from '../../../../src-main/contract/runs/train.ts';
  import { SERIES } from '../../../theme/colors.ts';
  import { capitalised, formatEstimate, formatFigure, formatPercent } from '../../../theme/format.ts';
  import PredictionFigure from './PredictionFigure.svelte';

  const {
    model,
    performance,
  }: { model: TrainedModel<RegressionResult>; performance: RegressionPerformance } = $props();

  const { train, target } = $derived(model.result);
  const events = $derived(shownEvents());
  const { residuals, below, coverage, spread } = $derived(performance);
  const quantiles = $derived(target.quantiles ?? []);

  const series: Series[] = $derived([
    // Out-of-fold residuals have a range of their own.
    ...(events === 'test'
      ? [
          {
            label: 'Training',
            color: SERIES[0],
            mark: 'filled' as const,
            ...heightsOf(train.residuals, true),
          },
        ]
      : []),
    {
      label: capitalised(EVENT_NAMES[events]),
      color: 'var(--text)',
      mark: 'point',
      ...heightsOf(residuals, true),
    },
  ]);
  const DIAGONAL = [0, 1].map((at) => ({ x: at, y: at }));
</script>

<Grid rows="minmax(300px, 1fr) minmax({quantiles.length > 0 ? '260px' : '0px'}, auto)">
  <PredictionFigure
    {performance}
    quantity={targetTitle(model.result)}
    note={capitalised(`${EVENT_NAMES[events]} events`)}
  />
  <ShapesFigure
    title="Residuals"
    note={model.title}
    x={{ label: 'Prediction − truth', domain: [residuals.low, residuals.high] }}
    {series}
  />
  <MainFigures
    {model}
    figuresOf={predictionsOf}
    more={({ mae, bias }) => ({
      MAE: formatEstimate(mae.value, mae.error),
      'Mean residual': formatEstimate(bias.value, bias.error),
    })}
  >
    <p class="hint">Always predicting the mean would give an RMSE of {formatFigure(spread)}.</p>
    {#each coverage as { low, high, value, error } (low)}
      <p>
        The {formatPercent(high - low, 0)} interval, from quantile {low} to {high}, holds the truth in
        <strong>{formatPercent(value)}</strong> ± {formatPercent(error)} of the events.
      </p>
    {/each}
  </MainFigures>
  {#if quantiles.length > 0}
    <CurvesFigure
      title="Coverage"
      note="Right quantiles lie on the line"
      curves={[
        {
          label: model.title,
          color: SERIES[0],
          mark: 'point',
          unlisted: true,
          points: below.map(({ value, error }, at) => ({ x: quantiles[at], y: value, error })),
        },
      ]}
      x={{ label: 'Predicted quantile', domain: [0, 1] }}
      y={{ label: 'Share of truths below', domain: [0, 1] }}
    >
      {#snippet behind()}<Line points={DIAGONAL} color="var(--faint)" dashed width={1} />{/snippet}
    </CurvesFigure>
  {/if}
</Grid>

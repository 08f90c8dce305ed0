<script lang="ts">
  import { type PortfolioPoint, standingOf, triedOf } from '../../../src-main/contract/runs/portfolio.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { learnerTitle } from '../../session/models.svelte.ts';
  import { SERIES } from '../../theme/colors.ts';
  import { formatFigure } from '../../theme/format.ts';

  const { points }: { points: PortfolioPoint[] } = $props();

  /** The other learners are each tried once, and may lie far below. */
  const SHOWN = ['bdt', 'mlp'];

  const best = $derived(standingOf(points));

  const aucs = (
    aucOf: (point: PortfolioPoint, index: number) => number | null | undefined,
  ): Curve['points'] =>
    points
      .map((point, index) => ({ x: point.seconds, y: aucOf(point, index) ?? NaN }))
      .filter(({ y }) => !Number.isNaN(y));

  const curves: Curve[] = $derived([
    {
      label: 'Ensemble',
      color: SERIES[0],
      mark: 'line',
      points: aucs((_, index) => standingOf(points.slice(0, index + 1))?.auc.value),
    },
    ...SHOWN.map((learner, index): Curve => ({
      label: learnerTitle(learner),
      color: SERIES[index + 1],
      mark: 'ring',
      points: aucs(({ tried }) => (tried?.learner === learner ? tried.auc : null)),
    })),
  ]);
</script>

{#if best}
  <CurvesFigure
    title="Best so far"
    note="{best.metric} {formatFigure(best.auc.value)} after {counted(triedOf(points).length, 'model')}"
    {curves}
    x={{ label: 'Seconds' }}
    y={{ label: `Out-of-fold ${best.metric}` }}
  />
{/if}

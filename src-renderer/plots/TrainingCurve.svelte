<script lang="ts">
  import type { CurvePoint } from '../../src-main/contract/progress.ts';
  import Rule from '../marks/Rule.svelte';
  import { SERIES } from '../theme/colors.ts';
  import type { Curve } from './curves.ts';
  import CurvesFigure from './CurvesFigure.svelte';

  interface Props {
    points: CurvePoint[];
    bestRound?: number | null;
    note?: string;
  }

  const { points, bestRound = null, note }: Props = $props();
  const MOST_POINTS = 2000;
  let log = $state(false);

  const stride = $derived(Math.ceil(points.length / MOST_POINTS));
  const drawn = $derived(points.filter((_, index) => index % stride === 0));

  function curve(
    label: string,
    loss: 'trainLoss' | 'validationLoss',
    mark: Curve['mark'],
    color: string,
  ): Curve {
    return { label, mark, color, points: drawn.map((point) => ({ x: point.round, y: point[loss] ?? NaN })) };
  }

  const curves = $derived([
    curve('Training', 'trainLoss', 'dashed', SERIES[0]),
    ...(points.some(({ validationLoss }) => validationLoss !== null)
      ? [curve('Validation', 'validationLoss', 'line', SERIES[1])]
      : []),
  ]);
</script>

<CurvesFigure
  title="Training curve"
  {note}
  {curves}
  x={{ label: 'Round', integer: true, domain: [0, Math.max(points.at(-1)?.round ?? 0, 5)] }}
  y={{ label: 'Loss', log }}
  bind:log
>
  {#if bestRound !== null}<Rule x={bestRound} label="Best: {bestRound}" />{/if}
</CurvesFigure>

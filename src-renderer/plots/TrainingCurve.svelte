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
    /** Models to compare. Two or more are drawn by their validation losses alone. */
    overlaid?: { title: string; color: string; points: CurvePoint[] }[];
  }

  const { points, bestRound = null, note, overlaid = [] }: Props = $props();
  const MAX_POINTS = 2000;
  let log = $state(false);

  function losses(all: CurvePoint[], loss: 'trainLoss' | 'validationLoss'): Curve['points'] {
    const stride = Math.ceil(all.length / MAX_POINTS);
    return all
      .filter((_, index) => index % stride === 0)
      .map((point) => ({ x: point.round, y: point[loss] ?? NaN }));
  }

  const isValidated = (all: CurvePoint[]): boolean =>
    all.some(({ validationLoss }) => validationLoss !== null);
  const rivals = $derived(overlaid.filter((model) => isValidated(model.points)));
  const compares = $derived(isValidated(points) && rivals.length > 1);

  const curves: Curve[] = $derived.by(() => {
    const validation = (label: string, color: string, all: CurvePoint[]): Curve => ({
      label,
      color,
      mark: 'line',
      points: losses(all, 'validationLoss'),
    });
    if (compares) return rivals.map(({ title, color, points }) => validation(title, color, points));
    return [
      { label: 'Training', color: SERIES[0], mark: 'dashed', points: losses(points, 'trainLoss') },
      ...(isValidated(points) ? [validation('Validation', SERIES[1], points)] : []),
    ];
  });
  const lastRound = $derived(Math.max(...curves.map(({ points }) => points.at(-1)?.x ?? 0), 5));
</script>

<CurvesFigure
  title="Training curve"
  {note}
  {curves}
  x={{ label: 'Round', integer: true, domain: [0, lastRound] }}
  y={{ label: compares ? 'Validation loss' : 'Loss', log }}
  bind:log
>
  {#if bestRound !== null}<Rule x={bestRound} label="Best: {bestRound}" />{/if}
</CurvesFigure>

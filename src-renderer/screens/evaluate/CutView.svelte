<script lang="ts">
  import { greatest, max } from 'd3';
  import type { Snippet } from 'svelte';
  import { cutIndex } from '../../../src-main/statistics/cuts.ts';
  import type { CutTable, Performance } from '../../../src-main/contract/performance.ts';
  import {
    type CutOutcome,
    MIN_EFFECTIVE_EVENTS,
    outcomeAt,
    type Significances,
  } from '../../../src-main/statistics/significance.ts';
  import { hypotheses, type Hypothesis } from '../../../src-main/statistics/yields.ts';
  import Grid from '../../controls/Grid.svelte';
  import { heightRange } from '../../marks/axes.ts';
  import Handle from '../../marks/Handle.svelte';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { scoreAxis } from '../../plots/score-axis.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { BACKGROUND, SERIES, classColor, SIGNAL } from '../../theme/colors.ts';
  import { formatFixed } from '../../theme/format.ts';
  import {
    cutHandle,
    drawnSignals,
    EVENT_NAMES,
    measuredModels,
    shownEvents,
    shownHypothesis,
  } from './measured.ts';
  import ChosenPoints from './points/ChosenPoints.svelte';
  import { view } from './view.svelte.ts';
  import Yields from './Yields.svelte';

  /** The children stand beside the yields. */
  const { performance, table, children }: { performance: Performance; table: CutTable; children?: Snippet } =
    $props();
  let log = $state(false);

  const { evaluation } = $derived(session.analysis);
  const axis = $derived(scoreAxis(performance, view.raw));
  const signals = $derived(hypotheses(table, evaluation));
  const signal = $derived(shownHypothesis(table));
  const outcome = $derived(outcomeAt(signal, cutIndex(table, cut.score), evaluation.systematic));

  function scan(
    hypothesis: Hypothesis,
    read: (outcome: CutOutcome) => { value: number | null; error?: number },
    { margins }: CutTable = table,
  ): Curve['points'] {
    return margins.map((margin, index) => {
      const { value, error } = read(outcomeAt(hypothesis, index, evaluation.systematic));
      return { x: axis.ofMargin(margin), y: value ?? NaN, error };
    });
  }

  const trusted = (key: 'purity' | keyof Significances) => (at: CutOutcome) => ({
    value: at.background.effective >= MIN_EFFECTIVE_EVENTS ? at[key] : null,
  });

  const zText = $derived(
    trusted('significance')(outcome).value === null
      ? 'Too few events'
      : `Z = ${formatFixed(outcome.significance, 2)} (${formatFixed(outcome.significanceWithoutMcError, 2)})`,
  );

  const efficiencies: Curve[] = $derived([
    {
      label: 'Signal efficiency',
      color: SIGNAL,
      mark: 'line',
      points: scan(signal, (at) => at.signalEfficiency),
    },
    {
      label: 'Background efficiency',
      color: BACKGROUND,
      mark: 'line',
      points: scan(signal, (at) => at.backgroundEfficiency),
    },
    {
      label: 'Purity',
      color: SERIES[4],
      mark: 'dashed',
      points: scan(signal, trusted('purity')),
    },
  ]);

  // Several signals share the plot for one model, and otherwise several models do, unless only this one is counted in a window.
  const significances: Curve[] = $derived.by(() => {
    const read = trusted('significance');
    if (signals.length > 1 || evaluation.window) {
      return drawnSignals(signals).map((own, index) => ({
        label: own.name,
        color: classColor(index),
        mark: 'line',
        points: scan(own, read),
      }));
    }
    return measuredModels().map(({ title, color, measured: { cuts } }) => ({
      label: title,
      color,
      mark: 'line',
      points: scan(shownHypothesis(cuts), read, cuts),
    }));
  });
  const withoutError: Curve = $derived({
    label: signals.length > 1 ? `${signal.name} without MC error` : 'Without MC error',
    color: 'var(--muted)',
    mark: 'dashed',
    points: scan(signal, trusted('significanceWithoutMcError')),
  });
  const highest = $derived(
    [...significances, withoutError].flatMap(({ points }) => max(points, ({ y }) => y) ?? []),
  );
  const peaks: Curve = $derived({
    label: `Peak on the ${EVENT_NAMES[shownEvents()]} events`,
    color: 'var(--text)',
    mark: 'ring',
    points: significances.flatMap(({ points }) => greatest(points, ({ y }) => y) ?? []),
  });
</script>

<Grid
  rows={cut.choice.latest?.scan ? 'minmax(300px, 1fr) auto minmax(300px, auto)' : 'minmax(300px, 1fr) auto'}
>
  <CurvesFigure
    title="Efficiencies"
    note={signals.length > 1 ? signal.name : undefined}
    curves={efficiencies}
    x={axis}
    y={{ label: 'Fraction', log, domain: log ? [1e-4, 1.5] : [0, 1.04] }}
    bind:log
  >
    <Handle movable={cutHandle(axis)} />
  </CurvesFigure>
  <CurvesFigure
    title="Significance"
    note="While {MIN_EFFECTIVE_EVENTS} effective background events pass"
    curves={[...significances, withoutError, peaks]}
    x={axis}
    y={{ label: 'Significance Z [σ]', domain: heightRange(highest.map((z) => z * 1.08)) }}
  >
    <Handle movable={{ ...cutHandle(axis), text: zText }} />
  </CurvesFigure>
  <Yields {table} {signals} {signal} />
  {@render children?.()}
  <ChosenPoints {table} {axis} />
</Grid>

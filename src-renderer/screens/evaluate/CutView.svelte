<script lang="ts">
  import { greatest } from 'd3';
  import { cutIndex } from '../../../src-main/contract/cuts.ts';
  import type { Performance } from '../../../src-main/contract/performance.ts';
  import {
    type CutOutcome,
    FEWEST_EFFECTIVE_EVENTS,
    hypotheses,
    type Hypothesis,
    outcomeAt,
  } from '../../../src-main/contract/significance.ts';
  import Grid from '../../controls/Grid.svelte';
  import { heightRange } from '../../marks/axes.ts';
  import Handle from '../../marks/Handle.svelte';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { scoreAxis } from '../../plots/score-axis.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { BACKGROUND, SERIES, SIGNAL } from '../../theme/colors.ts';
  import { formatNumber } from '../../theme/format.ts';
  import Confusion from './Confusion.svelte';
  import { cutHandle, EVENT_NAMES, shownEvents } from './measured.ts';
  import { view } from './view.svelte.ts';
  import Yields from './Yields.svelte';

  const { performance }: { performance: Performance } = $props();
  const SIGNAL_COLORS = [SIGNAL, SERIES[1], SERIES[3], SERIES[5]];
  let log = $state(false);

  const table = $derived(performance.cuts);
  const { evaluation } = $derived(session.analysis);
  const axis = $derived(scoreAxis(performance, view.raw));
  const signals = $derived(hypotheses(table, evaluation));
  const signal = $derived(signals.find(({ name }) => name === cut.signal) ?? signals[0]);
  const outcome = $derived(outcomeAt(signal, cutIndex(table, cut.score), evaluation.systematic));

  function scan(
    hypothesis: Hypothesis,
    read: (outcome: CutOutcome) => { value: number | null; error?: number },
  ): Curve['points'] {
    return table.margins.map((margin, index) => {
      const { value, error } = read(outcomeAt(hypothesis, index, evaluation.systematic));
      return { x: axis.ofMargin(margin), y: value ?? NaN, error };
    });
  }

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
      points: scan(signal, (at) => ({ value: at.purity })),
    },
  ]);

  const trusted = ({ background, significance }: CutOutcome): { value: number | null } => ({
    value: background.effective >= FEWEST_EFFECTIVE_EVENTS ? significance : null,
  });
  const significances: Curve[] = $derived(
    signals.map((hypothesis, index) => ({
      label: signals.length > 1 ? hypothesis.name : 'Asimov Z',
      color: SIGNAL_COLORS[index % SIGNAL_COLORS.length],
      mark: 'line',
      points: scan(hypothesis, trusted),
    })),
  );
  const peaks: Curve = $derived({
    label: `Peak on the ${EVENT_NAMES[shownEvents()]} events`,
    color: 'var(--text)',
    mark: 'ring',
    points: significances.flatMap(({ points }) => greatest(points, ({ y }) => y) ?? []),
  });
</script>

<Grid rows="minmax(300px, 1fr) auto">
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
    note="It ends where fewer than {FEWEST_EFFECTIVE_EVENTS} effective background events pass"
    curves={[...significances, peaks]}
    x={axis}
    y={{ label: 'Significance [σ]', domain: heightRange(peaks.points.map(({ y }) => y * 1.08)) }}
  >
    <Handle movable={{ ...cutHandle(axis), text: `Z = ${formatNumber(outcome.significance, 3)}` }} />
  </CurvesFigure>
  <Yields {table} {signals} {signal} />
  <Confusion {table} />
</Grid>

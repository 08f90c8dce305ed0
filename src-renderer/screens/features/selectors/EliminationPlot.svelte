<script lang="ts">
  import { least, union } from 'd3';
  import { todaysMetric } from '../../../session/target.ts';
  import type { EliminationPlot, Selection } from '../../../../src-main/contract/runs/features/selection.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import { paddedRange } from '../../../marks/axes.ts';
  import type { Point } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import Rule from '../../../marks/Rule.svelte';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import { SERIES } from '../../../theme/colors.ts';
  import KeepButtons from './KeepButtons.svelte';

  const { plot, pairs = [] }: { plot: EliminationPlot; pairs?: Selection['pairs'] } = $props();
  const { steps, marks, order } = $derived(plot);
  const points = $derived(steps.map(({ size, auc }) => ({ x: size, y: auc.value, error: auc.error })));
  const dots = $derived(points.map(({ x, y }) => ({ x, y })));
  const wide = $derived(steps[0].size > 40);
  let log = $derived(wide);

  let pick = $state.raw<{ of: EliminationPlot; size: number }>();
  const picked = $derived(pick?.of === plot ? pick.size : undefined);
  // Pairs that separate only together take no part in the curve, and stay at any size.
  const kept = $derived([...union(order?.slice(0, picked) ?? [], ...pairs.map(({ features }) => features))]);

  function onpick({ x }: Point): void {
    const nearest = least(steps, ({ size }) => Math.abs(log ? Math.log(size / x) : size - x));
    pick = nearest && { of: plot, size: nearest.size };
  }

  const marked = $derived(
    marks
      ? [
          {
            label: `Smallest within one standard error: ${marks.withinError}`,
            color: SERIES[1],
            mark: 'ring' as const,
            size: marks.withinError,
          },
          { label: `Best: ${marks.best}`, color: SERIES[2], mark: 'point' as const, size: marks.best },
        ]
      : [],
  );
</script>

<CurvesFigure
  title="{todaysMetric().title} against the number of features"
  note="The features are ranked within each fold."
  tip={order && 'Click to pick a size.'}
  onpick={order && onpick}
  curves={[{ label: `Cross-validated ${todaysMetric().title}`, color: SERIES[0], mark: 'line', points }]}
  x={{
    domain: paddedRange([1, steps[0].size], { log, room: 0.03 }),
    label: 'Features',
    integer: true,
    log,
    format: String,
  }}
  y={{ label: todaysMetric().title }}
  key={marked}
  bind:log
>
  {#snippet controls()}
    {#if picked !== undefined}
      <span class="hint" title={kept.join(', ')}>
        The best {picked}{kept.length > picked ? ` and ${counted(pairs.length, 'pair')}` : ''}
      </span>
      <KeepButtons {kept} />
    {/if}
  {/snippet}
  <Points points={dots} color={SERIES[0]} />
  {#if picked !== undefined}<Rule x={picked} label="Picked {picked}" line={7} />{/if}
  {#if marks}<Rule x={marks.chosen} label="Elimination stopped at {marks.chosen}" line={9} />{/if}
  {#each marked as { label, color, mark, size } (label)}
    <Points
      points={dots.filter(({ x }) => x === size)}
      {color}
      radius={mark === 'ring' ? 6 : 3.5}
      hollow={mark === 'ring'}
    />
  {/each}
</CurvesFigure>

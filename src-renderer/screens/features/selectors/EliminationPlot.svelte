<script lang="ts">
  import type { EliminationPlot } from '../../../../src-main/contract/runs/features/selection.ts';
  import { paddedRange } from '../../../marks/axes.ts';
  import Points from '../../../marks/Points.svelte';
  import Rule from '../../../marks/Rule.svelte';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import { SERIES } from '../../../theme/colors.ts';

  const { plot }: { plot: EliminationPlot } = $props();
  const { steps, marks } = $derived(plot);
  const points = $derived(steps.map(({ size, auc }) => ({ x: size, y: auc.value, error: auc.error })));
  const dots = $derived(points.map(({ x, y }) => ({ x, y })));
  const wide = $derived(steps[0].size > 40);
  let log = $derived(wide);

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
  title="AUC against the number of features"
  note="The features are ranked within each fold"
  curves={[{ label: 'Cross-validated AUC', color: SERIES[0], mark: 'line', points }]}
  x={{
    domain: paddedRange([1, steps[0].size], { log, room: 0.03 }),
    label: 'Features',
    integer: true,
    log,
    format: String,
  }}
  y={{ label: 'AUC' }}
  key={marked}
  bind:log
>
  <Points points={dots} color={SERIES[0]} />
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

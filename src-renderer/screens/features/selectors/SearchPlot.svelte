<script lang="ts">
  import type { SearchPlot } from '../../../../src-main/contract/runs/features/selection.ts';
  import { paddedRange } from '../../../marks/axes.ts';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import Line from '../../../marks/Line.svelte';
  import type { LegendEntry, Point, Readout } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import { SERIES } from '../../../theme/colors.ts';
  import { formatFixed } from '../../../theme/format.ts';
  import { nearestIndex } from '../marks.ts';

  const { plot }: { plot: SearchPlot } = $props();
  const { steps, outer } = $derived(plot);

  const series = $derived.by(() => {
    const all: (LegendEntry & { values: number[] })[] = [
      { label: 'Current set', color: SERIES[4], mark: 'point', values: steps.map(({ score }) => score) },
      { label: 'Best set so far', color: SERIES[0], mark: 'line', values: steps.map(({ best }) => best) },
    ];
    if (!outer) return all;
    return all.concat(
      {
        label: 'Outer folds: as the search claimed',
        color: SERIES[1],
        mark: 'dashed',
        values: outer.claimed,
      },
      { label: 'Outer folds: on events left out', color: SERIES[1], mark: 'line', values: outer.heldOut },
    );
  });
  const pointsOf = (values: number[]): Point[] => values.map((y, at) => ({ x: at + 1, y }));
  const sizes = $derived(steps.map(({ size }) => size));
  const x = $derived({ domain: paddedRange([1, Math.max(steps.length, 2)], { room: 0.02 }), integer: true });

  function hover({ x }: Point): Readout {
    const at = nearestIndex(x - 1, steps);
    const rows = series.map(({ label, color, values }) => ({
      label,
      color,
      value: formatFixed(values[at], 4),
    }));
    return {
      title: `${plot.step} ${at + 1}`,
      rows: [...rows, { label: 'Features', value: `${sizes[at]}` }],
      at: { x: at + 1 },
    };
  }

  const table = (): CsvTable => [
    [plot.step, 'Features', ...series.map(({ label }) => label)],
    ...sizes.map((size, at) => [at + 1, size, ...series.map(({ values }) => values[at])]),
  ];
</script>

<Figure
  title="The search"
  note={outer ? 'The gap between the outer curves is what the search overfitted' : undefined}
  {table}
  grow
>
  <Frame
    label="{plot.score} at each step"
    x={{ ...x, unlabelled: true }}
    y={{ domain: paddedRange(series.flatMap(({ values }) => values)), label: plot.score }}
    legend={series}
    left={60}
    {hover}
  >
    {#each series as { label, color, mark, values } (label)}
      {#if mark === 'point'}
        <Points points={pointsOf(values)} {color} radius={1.5} />
      {:else}
        <Line points={pointsOf(values)} {color} dashed={mark === 'dashed'} />
      {/if}
    {/each}
  </Frame>
  <Frame
    label="Features at each step"
    x={{ ...x, label: plot.step }}
    y={{ domain: paddedRange(sizes, { room: 0.2 }), label: 'Features', integer: true }}
    height={110}
    left={60}
    {hover}
  >
    <Line points={pointsOf(sizes)} color={SERIES[4]} />
  </Frame>
</Figure>

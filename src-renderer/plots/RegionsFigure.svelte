<script lang="ts">
  import { bisectCenter, contours, range, scaleLinear } from 'd3';
  import type { Snippet } from 'svelte';
  import type { Dependence } from '../../src-main/contract/runs/studies.ts';
  import CanvasLayer from '../marks/CanvasLayer.svelte';
  import Figure from '../marks/Figure.svelte';
  import Frame from '../marks/Frame.svelte';
  import Line from '../marks/Line.svelte';
  import type { Axis, Plot, Point, Readout, Scale } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import { BACKGROUND, divergingColor, SIGNAL } from '../theme/colors.ts';
  import { formatFixed, formatNumber } from '../theme/format.ts';

  interface Props {
    title: string;
    note?: string;
    /** What the grid holds, from 0 to 1. */
    quantity: string;
    dependence: Dependence;
    /** The score at which to draw a contour. */
    boundary: number;
    /** Other models, which are drawn by their contours alone. */
    others?: { title: string; color: string; study: Dependence }[];
    titleOf(column: string): string;
    controls?: Snippet;
  }

  const { title, note, quantity, dependence, boundary, others = [], titleOf, controls }: Props = $props();
  const { axes, scores, events } = $derived(dependence);
  const mark = $derived(events.length > 0 ? 'point' : 'filled');
  const [across, up] = $derived(axes.map(({ values }) => values));

  // Grid point i is the middle of the cell from i to i + 1.
  const gridScale = (values: number[]): Scale =>
    values.length > 1
      ? scaleLinear(
          values.map((_, index) => index + 0.5),
          values,
        )
      : scaleLinear([0, 1], [values[0] - 0.5, values[0] + 0.5]);
  const [xAt, yAt] = $derived([across, up].map(gridScale));
  const x: Axis = $derived({ label: titleOf(axes[0].feature), domain: [xAt(0), xAt(across.length)] });
  const y: Axis = $derived({ label: titleOf(axes[1].feature), domain: [yAt(0), yAt(up.length)] });

  function ringsOf({ axes, scores }: Dependence): Point[][] {
    const [toX, toY] = axes.map(({ values }) => gridScale(values));
    return contours()
      .size([axes[0].values.length, axes[1].values.length])
      .contour(scores, boundary)
      .coordinates.flat()
      .map((ring) => ring.map(([column, row]) => ({ x: toX(column), y: toY(row) })));
  }

  const cellOf = (index: number): [column: number, row: number] => [
    index % across.length,
    Math.floor(index / across.length),
  ];

  const pointsOf = (signal: boolean): Point[] =>
    events
      .filter((event) => event.signal === signal)
      .map(({ values: [x, y] }) => ({ x: x ?? NaN, y: y ?? NaN }));

  function draw(context: CanvasRenderingContext2D, plot: Plot): void {
    const lefts = range(across.length + 1).map((edge) => Math.round(plot.x(xAt(edge))));
    const bottoms = range(up.length + 1).map((edge) => Math.round(plot.y(yAt(edge))));
    for (let row = 0; row < up.length; row++) {
      const cells = scores.slice(row * across.length, (row + 1) * across.length);
      // Trees give long runs of one score, and each run is painted at once.
      for (let first = 0, end = 1; end <= cells.length; end++) {
        if (cells[end] === cells[first]) continue;
        context.fillStyle = divergingColor(0.7 * (cells[first] - 0.5));
        context.fillRect(
          lefts[first],
          bottoms[row + 1],
          lefts[end] - lefts[first],
          bottoms[row] - bottoms[row + 1],
        );
        first = end;
      }
    }
  }

  function hover(at: Point): Readout {
    const [column, row] = [bisectCenter(across, at.x), bisectCenter(up, at.y)];
    return {
      rows: [
        { label: axes[0].feature, value: formatNumber(across[column]) },
        { label: axes[1].feature, value: formatNumber(up[row]) },
        { label: quantity, value: formatFixed(scores[row * across.length + column], 3) },
      ],
    };
  }
</script>

<Figure
  {title}
  {note}
  {controls}
  grow
  table={() => [
    [x.label, y.label, quantity],
    ...scores.map((score, index) => [across[cellOf(index)[0]], up[cellOf(index)[1]], score]),
  ]}
>
  <Frame
    label={title}
    {x}
    {y}
    legend={[
      { label: 'Signal', color: SIGNAL, mark },
      { label: 'Background', color: BACKGROUND, mark },
      { label: `${quantity} of ${boundary}`, color: 'var(--text)', mark: 'line' },
      ...others.map(({ title, color }) => ({ label: title, color, mark: 'line' as const })),
    ]}
    {hover}
  >
    <CanvasLayer {draw} />
    <g opacity="0.7">
      <Points points={pointsOf(false)} color={BACKGROUND} radius={0.9} />
      <Points points={pointsOf(true)} color={SIGNAL} radius={0.9} />
    </g>
    {#each [...others, { color: 'var(--text)', study: dependence }] as { color, study }, model (model)}
      {#each ringsOf(study) as points, index (index)}<Line {points} {color} width={1.25} />{/each}
    {/each}
  </Frame>
</Figure>

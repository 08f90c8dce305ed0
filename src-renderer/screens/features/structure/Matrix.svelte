<script lang="ts">
  import { range } from 'd3';
  import type { Correlations } from '../../../../src-main/contract/runs/features/structure.ts';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import Cells, { type Cell } from '../../../marks/Cells.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import { onPaper } from '../../../marks/paper.svelte.ts';
  import type { Plot, Point, Range, Readout } from '../../../marks/plot.ts';
  import { divergingColor } from '../../../theme/colors.ts';
  import { formatFixed, formatNumber } from '../../../theme/format.ts';
  import { HIGHLIGHT } from '../colors.ts';
  import { nearestIndex } from '../marks.ts';
  import { selection } from '../workbench.svelte.ts';
  import { largestSize, matrixPicture } from './matrix-picture.ts';
  import Zoom from './Zoom.svelte';
  import { UNZOOMED } from './zoom.ts';
  import ZoomButtons from './ZoomButtons.svelte';

  interface Props {
    correlations: Correlations;
    /** The features to show, as indices. */
    order: number[];
    difference: boolean;
  }

  const { correlations, order, difference }: Props = $props();
  /** Up to this many features in view, cells are drawn one by one, with their numbers. */
  const FEW = 40;
  const STRIP_KEYS = [
    { label: 'Ticked', color: 'var(--good)', mark: 'line' },
    { label: 'Highlighted', color: HIGHLIGHT, mark: 'line' },
  ] as const;
  const STRIP = 4;

  const names = $derived(order.map((index) => correlations.names[index]));
  const valueAt = (row: number, column: number): number => correlations.matrix[order[row]][order[column]];
  const fullScale = $derived(difference ? Math.max(largestSize(correlations.matrix), 0.05) : 1);

  const count = $derived(order.length);
  const most = $derived(Math.max(count / 6, 1));
  // A new number of features starts with all of them in view.
  let zoomed = $derived.by(() => {
    void count;
    return UNZOOMED;
  });
  const inView = (shift: number): Range => [
    (-shift / zoomed.k) * count - 0.5,
    ((1 - shift) / zoomed.k) * count - 0.5,
  ];
  const [across, down] = $derived([inView(zoomed.x), inView(zoomed.y)]);
  const indicesIn = ([low, high]: Range): number[] =>
    range(nearestIndex(low, order), nearestIndex(high, order) + 1);
  const few = $derived(count / zoomed.k <= FEW);

  const cells = $derived(
    (few ? indicesIn(down) : []).flatMap((row) =>
      indicesIn(across).map((column): Cell => ({
        x: [column - 0.5, column + 0.5],
        y: [row - 0.5, row + 0.5],
        color: divergingColor((0.85 * valueAt(row, column)) / fullScale),
        text: formatFixed(valueAt(row, column), 2),
      })),
    ),
  );

  function paint(context: CanvasRenderingContext2D, { x, y, width, height }: Plot): void {
    const [rows, columns] = [indicesIn(down), indicesIn(across)];
    const featuresAt = (places: number[]): number[] => places.map((at) => order[at]);
    const picture = matrixPicture(correlations.matrix, featuresAt(rows), featuresAt(columns), fullScale, {
      width,
      height,
    });
    const [left, top] = [x(columns[0] - 0.5), y(rows[0] - 0.5)];
    context.imageSmoothingEnabled = false;
    context.drawImage(
      picture,
      left,
      top,
      x(columns[0] + columns.length - 0.5) - left,
      y(rows[0] + rows.length - 0.5) - top,
    );
  }

  const placesOf = (wanted: (name: string) => boolean): number[] =>
    names.flatMap((name, at) => (wanted(name) ? at : []));

  /** Marks along the left and top edges, one for each run of neighbours. */
  function strips(places: number[], inset: number, { x, y }: Plot): string {
    const starts = places.filter((place, at) => places[at - 1] !== place - 1);
    const ends = places.filter((place, at) => places[at + 1] !== place + 1);
    return starts
      .map((start, run) => [start - 0.5, ends[run] + 0.5])
      .map(
        ([from, to]) =>
          `M${inset},${y(from)}h${STRIP}V${y(to)}h-${STRIP}ZM${x(from)},${inset}v${STRIP}H${x(to)}v-${STRIP}Z`,
      )
      .join('');
  }

  /** Boxes around the cells of a highlighted pair. */
  function boxes(places: number[], { x, y }: Plot): string {
    if (places.length !== 2) return '';
    return [places, places.toReversed()]
      .map(
        ([row, column]) =>
          `M${x(column - 0.5) - 1},${y(row - 0.5) - 1}H${x(column + 0.5) + 1}V${y(row + 0.5) + 1}H${x(column - 0.5) - 1}Z`,
      )
      .join('');
  }

  function hover({ x, y }: Point): Readout {
    const [row, column] = [nearestIndex(y, order), nearestIndex(x, order)];
    const label = difference ? 'Signal − background' : 'Correlation';
    const rows = [
      { label: 'Row', value: names[row] },
      { label: 'Column', value: names[column] },
      { label, value: formatFixed(valueAt(row, column), 3) },
    ];
    return { rows };
  }

  const table = (): CsvTable => [
    ['', ...names],
    ...names.map((name, row) => [name, ...names.map((_, column) => valueAt(row, column))]),
  ];
</script>

<Figure
  title="Correlation matrix"
  note="Ordered by clustering."
  tip="Scroll to zoom, and click a cell for its 2D plot."
  {table}
  grow
>
  {#snippet controls()}<ZoomButtons bind:zoomed {most} />{/snippet}
  <Frame
    label="Correlation matrix"
    x={{ categories: few || zoomed.k > 1 ? names : [], domain: across }}
    y={{ categories: names, domain: [down[1], down[0]] }}
    legend={[
      ...[-1, -0.5, 0.5, 1].map((share) => ({
        label: formatNumber(share * fullScale, 2),
        color: divergingColor(share),
        mark: 'point' as const,
      })),
      ...(onPaper() ? [] : STRIP_KEYS),
    ]}
    {hover}
    onpick={({ x, y }, event) =>
      selection.highlight(
        [x, y].map((at) => names[nearestIndex(at, names)]),
        event,
      )}
  >
    {#snippet children(plot)}
      {const highlighted = $derived(placesOf(selection.isHighlighted))}
      {#if few}<Cells {cells} />{:else}<CanvasLayer draw={paint} draft={count / zoomed.k > plot.width} />{/if}
      {#if !onPaper()}<path d={strips(placesOf(selection.isTicked), 0, plot)} fill="var(--good)" />{/if}
      <path d={strips(highlighted, STRIP, plot)} fill={HIGHLIGHT} />
      <path d={boxes(highlighted, plot)} fill="none" stroke={HIGHLIGHT} stroke-width="2" />
      <Zoom bind:zoomed {most} bounded />
    {/snippet}
  </Frame>
</Figure>

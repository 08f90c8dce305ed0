<script lang="ts" module>
  import type { Estimate } from '../../../src-main/contract/performance.ts';

  export interface EstimateRow extends Estimate {
    label: string;
    /** What a click on it highlights. */
    features: string[];
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { categoryAxis, paddedRange } from '../../marks/axes.ts';
  import Cells, { type Cell } from '../../marks/Cells.svelte';
  import type { CsvTable } from '../../marks/csv.ts';
  import Figure from '../../marks/Figure.svelte';
  import Frame from '../../marks/Frame.svelte';
  import type { Point, Readout } from '../../marks/plot.ts';
  import Points from '../../marks/Points.svelte';
  import Rule from '../../marks/Rule.svelte';
  import { SIGNAL, withOpacity } from '../../theme/colors.ts';
  import { formatEstimate } from '../../theme/format.ts';
  import { UNTICKED } from './colors.ts';
  import HighlightStripes from './HighlightStripes.svelte';
  import { nearestIndex } from './marks.ts';
  import { selection } from './workbench.svelte.ts';

  interface Props {
    title: string;
    axis: string;
    /** From the top down. */
    rows: EstimateRow[];
    controls?: Snippet;
  }

  /** One bar for each feature or group of them. It is grey unless one of them is ticked. */
  const { title, axis, rows, controls }: Props = $props();
  const MOST_ROWS = 60;
  const shown = $derived(rows.slice(0, MOST_ROWS));
  const note = $derived(
    rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length}. The CSV has all.` : undefined,
  );

  const cells = $derived(
    shown.map(({ value, features }, at): Cell => ({
      x: [0, value],
      y: [at - 0.35, at + 0.35],
      color: withOpacity(features.some(selection.isTicked) ? SIGNAL : UNTICKED, 0.6),
    })),
  );

  function hover({ y }: Point): Readout {
    const at = nearestIndex(y, shown);
    const { label, value, error } = shown[at];
    return { title: label, rows: [{ label: axis, value: formatEstimate(value, error) }], at: { y: at } };
  }

  const table = (): CsvTable => [
    ['features', axis, 'error'],
    ...rows.map(({ features, value, error }) => [features.join(' '), value, error]),
  ];
</script>

<Figure {title} {note} {table} {controls}>
  <Frame
    label={axis}
    x={{
      domain: paddedRange([0, ...shown.flatMap(({ value, error }) => [value - error, value + error])], {
        room: 0.02,
      }),
      label: axis,
    }}
    y={categoryAxis(
      shown.map(({ label }) => label),
      true,
    )}
    height={Math.max(shown.length * 16 + 48, 120)}
    {hover}
    onpick={({ y }, event) => selection.highlight(shown[nearestIndex(y, shown)].features, event)}
  >
    <HighlightStripes
      names={shown.map(({ features }) => features.find(selection.isHighlighted) ?? features[0])}
      along="y"
    />
    <Cells {cells} />
    <Rule x={0} solid />
    <Points
      points={shown.map(({ value, error }, at) => ({ x: value, y: at, xError: error }))}
      color="var(--text)"
      radius={0}
    />
  </Frame>
</Figure>

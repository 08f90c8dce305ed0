<script lang="ts">
  import { max, sum } from 'd3';
  import Cells from '../../../marks/Cells.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import Line from '../../../marks/Line.svelte';
  import type { Point, Range, Readout } from '../../../marks/plot.ts';
  import { binAt, binTitle, equalEdges } from '../../../plots/bins.ts';
  import type { RegressionPerformance } from '../../../../src-main/contract/performance.ts';
  import { sequentialColor } from '../../../theme/colors.ts';
  import { formatPercent } from '../../../theme/format.ts';

  const {
    performance,
    quantity,
    note,
  }: { performance: RegressionPerformance; quantity: string; note?: string } = $props();

  const LOG_DECADES = 3;
  let log = $state(true);

  const { low, high, bins, weights } = $derived(performance.density);
  const edges = $derived(equalEdges(low, high, bins));
  const [total, peak] = $derived([sum(weights), max(weights) ?? 1]);
  const filled = $derived(
    weights.flatMap((weight, cell) => {
      const [i, j] = [cell % bins, Math.floor(cell / bins)];
      return weight === 0
        ? []
        : { x: [edges[i], edges[i + 1]] as Range, y: [edges[j], edges[j + 1]] as Range, weight };
    }),
  );
  const shade = (share: number): number => Math.max(log ? 1 + Math.log10(share) / LOG_DECADES : share, 0.04);
  const cells = $derived(
    filled
      .filter(({ weight }) => weight > 0)
      .map((cell) => ({ ...cell, color: sequentialColor(shade(cell.weight / peak)) })),
  );

  function hover({ x, y }: Point): Readout {
    const [i, j] = [binAt(edges, x), binAt(edges, y)];
    return {
      rows: [
        { label: 'True', value: binTitle(edges, i) },
        { label: 'Predicted', value: binTitle(edges, j) },
        { label: 'Share', value: formatPercent(weights[j * bins + i] / total, 2) },
      ],
      at: { x: (edges[i] + edges[i + 1]) / 2, y: (edges[j] + edges[j + 1]) / 2 },
    };
  }
</script>

<Figure
  title="Prediction against truth"
  {note}
  grow
  table={() => [
    ['true low', 'true high', 'predicted low', 'predicted high', 'weight'],
    ...filled.map(({ x, y, weight }) => [...x, ...y, weight]),
  ]}
  bind:log
>
  <Frame
    label="Prediction against truth"
    x={{ domain: [low, high], label: `Truth: ${quantity}` }}
    y={{ domain: [low, high], label: 'Predicted' }}
    {hover}
  >
    <Cells {cells} />
    <Line points={[low, high].map((at) => ({ x: at, y: at }))} color="var(--muted)" dashed width={1} />
  </Frame>
</Figure>

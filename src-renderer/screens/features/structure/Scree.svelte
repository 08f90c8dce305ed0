<script lang="ts">
  import { cumsum } from 'd3';
  import type { Components } from '../../../../src-main/contract/runs/features/structure.ts';
  import Cells, { type Cell } from '../../../marks/Cells.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import Line from '../../../marks/Line.svelte';
  import type { Point, Readout } from '../../../marks/plot.ts';
  import { SERIES } from '../../../theme/colors.ts';
  import { formatPercent } from '../../../theme/format.ts';
  import { nearestIndex } from '../marks.ts';

  const { components }: { components: Components } = $props();
  const MAX_SHOWN = 40;
  const shares = $derived(components.variances.map((variance) => variance / components.total));
  const cumulative = $derived([...cumsum(shares)]);
  const shown = $derived(shares.slice(0, MAX_SHOWN));
  const enough = $derived(cumulative.findIndex((share) => share >= 0.95) + 1);
  const cells = $derived(
    shown.map((share, at): Cell => ({ x: [at + 0.6, at + 1.4], y: [0, share], color: SERIES[0] })),
  );

  function hover({ x }: Point): Readout {
    const at = nearestIndex(x - 1, shown);
    const rows = [
      { label: 'Variance', value: formatPercent(shares[at]) },
      { label: 'Cumulative', value: formatPercent(cumulative[at]) },
    ];
    return { title: `PC${at + 1}`, rows, at: { x: at + 1 } };
  }

  const table = (): CsvTable => [
    ['component', 'share of variance', 'cumulative'],
    ...shares.map((share, at) => [at + 1, share, cumulative[at]]),
  ];
</script>

<Figure title="Scree plot" note={enough > 0 ? `${enough} hold 95%` : undefined} {table}>
  <Frame
    label="Variance of each component"
    x={{ domain: [0.5, shown.length + 0.5], label: 'Component', integer: true }}
    y={{ domain: [0, 1.04], format: (share) => formatPercent(share, 0) }}
    legend={[
      { label: 'Variance', color: SERIES[0], mark: 'filled' },
      { label: 'Cumulative', color: SERIES[1], mark: 'line' },
    ]}
    height={180}
    {hover}
  >
    <Cells {cells} />
    <Line points={shown.map((_, at) => ({ x: at + 1, y: cumulative[at] }))} color={SERIES[1]} />
  </Frame>
</Figure>

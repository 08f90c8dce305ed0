<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ShapleySummary } from '../../../../src-main/contract/runs/shapley.ts';
  import { categoryAxis, paddedRange } from '../../../marks/axes.ts';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Plot, Point, Readout } from '../../../marks/plot.ts';
  import Rule from '../../../marks/Rule.svelte';
  import { nearestDot } from '../../../plots/scatter.ts';
  import { formatNumber } from '../../../theme/format.ts';
  import { eventReadout, explainAt, shapleyTable } from './events.ts';
  import { type SwarmDot, swarmLegend, swarmRow } from './swarm.ts';

  const { summary, note, controls }: { summary: ShapleySummary; note: string; controls: Snippet } = $props();
  const ROWS = 12;
  const DOT = 2.5;
  const columns = $derived(summary.columns.slice(0, ROWS));
  const domain = $derived(
    paddedRange(
      columns.flatMap(({ values }) => values),
      { room: 0.03 },
    ),
  );
  const rows = $derived(columns.map((column, row) => swarmRow(column, row, domain)));
  let pointed: SwarmDot | undefined;

  function draw(context: CanvasRenderingContext2D, plot: Plot): void {
    context.globalAlpha = 0.8;
    for (const { x, y, color } of rows.flat()) {
      context.fillStyle = color;
      context.fillRect(plot.x(x) - DOT / 2, plot.y(y) - DOT / 2, DOT, DOT);
    }
  }

  function hover(at: Point, plot: Plot): Readout | null {
    const row = Math.round(at.y);
    pointed = nearestDot(rows[row] ?? [], at, plot);
    if (!pointed) return null;
    const readout = eventReadout(summary, columns[row], pointed.event);
    const mean = { label: 'Mean size', value: formatNumber(summary.features[row].size, 3) };
    return { ...readout, rows: [...readout.rows, mean], at: pointed };
  }
</script>

<Figure title="Shapley values" {note} {controls} grow table={() => shapleyTable(summary, summary.columns)}>
  <Frame
    label="Shapley values"
    x={{ label: 'Added to the log-odds of signal', domain }}
    y={categoryAxis(
      columns.map(({ name }) => name),
      true,
    )}
    legend={swarmLegend(columns)}
    leastHeight={columns.length * 17 + 64}
    {hover}
    onpick={() => pointed && explainAt(summary, pointed.event)}
  >
    <Rule x={0} solid />
    <CanvasLayer {draw} />
  </Frame>
</Figure>

<script lang="ts">
  import { keepLine, type Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import Brush from '../../../marks/Brush.svelte';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import Line from '../../../marks/Line.svelte';
  import { pixel, type Plot, type Point, type Readout } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import { withOpacity } from '../../../theme/colors.ts';
  import { formatNumber } from '../../../theme/format.ts';
  import { PROBES, TICKED } from '../colors.ts';
  import HighlightStripes from '../HighlightStripes.svelte';
  import { nearestIndex } from '../marks.ts';
  import { selection } from '../workbench.svelte.ts';
  import { scoreAxis } from './score-axis.ts';

  const { ranking, sigmas, height }: { ranking: Ranking; sigmas: number; height?: number } = $props();
  /** More probes than this only paint over each other. They are in no order, so the first few are a fair sample. */
  const MAX_DOTS = 12_000;
  /** Of more, the best few would share one pixel. */
  const MAX_ON_A_LINEAR_AXIS = 500;
  const { features } = $derived(ranking);
  const names = $derived(features.map(({ name }) => name));
  let log = $derived(ranking.measure !== 'auc');

  const medians = (ticked: boolean): Point[] =>
    features.flatMap(({ name, score }, at) =>
      selection.isTicked(name) === ticked ? { x: at + 1, y: score } : [],
    );
  const keepLines = $derived(
    features.flatMap((feature, at) =>
      [0.5, 1.5].map((edge) => ({ x: at + edge, y: keepLine(feature, sigmas) })),
    ),
  );

  function drawProbes(context: CanvasRenderingContext2D, { x, y }: Plot): void {
    context.fillStyle = withOpacity(PROBES, 0.45);
    const each = Math.ceil(MAX_DOTS / features.length);
    features.forEach(({ probes }, at) =>
      probes.scores
        .slice(0, each)
        .forEach((score, index, { length }) =>
          context.fillRect(x(at + 0.7 + (0.6 * index) / length) - 0.75, pixel(y, score) - 0.75, 1.5, 1.5),
        ),
    );
  }

  function hover({ x }: Point): Readout {
    const at = nearestIndex(x - 1, features);
    const { name, score, low, high } = features[at];
    const rows = [
      { label: 'Median', value: formatNumber(score) },
      { label: '95% interval', value: `${formatNumber(low)} to ${formatNumber(high)}` },
      { label: 'Keep line', value: formatNumber(keepLine(features[at], sigmas)) },
    ];
    return { title: name, rows, at: { x: at + 1, y: score } };
  }

  const table = (): CsvTable => [
    ['feature', ranking.measure, 'low', 'high', 'probe mean', 'probe sd', 'keep line'],
    ...features.map((one) => [
      one.name,
      one.score,
      one.low,
      one.high,
      one.probes.mean,
      one.probes.sd,
      keepLine(one, sigmas),
    ]),
  ];
</script>

<Figure
  title="Features and their probes"
  note="Medians and 95% intervals, on training events."
  tip="Drag to highlight."
  {table}
  grow={!height}
  bind:log
>
  <Frame
    label="Features by rank"
    x={{
      domain: [0.5, features.length + 0.5],
      label: 'Rank',
      integer: true,
      log: features.length > MAX_ON_A_LINEAR_AXIS,
    }}
    y={scoreAxis(ranking, sigmas, log)}
    legend={[
      { label: 'Ticked', color: TICKED, mark: 'point' },
      { label: 'Not ticked', color: TICKED, mark: 'ring' },
      { label: 'Probes (shuffled copies)', color: PROBES, mark: 'point' },
      { label: 'Keep line', color: 'var(--text)', mark: 'dashed' },
    ]}
    {height}
    {hover}
    onpick={({ x }, event) => selection.highlight([names[nearestIndex(x - 1, names)]], event)}
  >
    {#snippet children({ x, y })}
      <HighlightStripes {names} along="x" first={1} />
      <CanvasLayer draw={drawProbes} />
      <Line points={keepLines} color="var(--text)" width={1} dashed />
      <path
        d={features.map(({ low, high }, at) => `M${x(at + 1)},${pixel(y, low)}V${pixel(y, high)}`).join('')}
        stroke={TICKED}
        stroke-opacity="0.6"
      />
      <Points points={medians(false)} color={TICKED} hollow />
      <Points points={medians(true)} color={TICKED} />
      <Brush
        onbrush={([low, high], event) =>
          selection.highlight(
            names.filter((_, at) => at + 1 >= low && at + 1 <= high),
            event,
          )}
      />
    {/snippet}
  </Frame>
</Figure>

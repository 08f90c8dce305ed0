<script lang="ts">
  import type { BorutaPlot, Box } from '../../../../src-main/contract/runs/features/selection.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import { categoryAxis, paddedRange } from '../../../marks/axes.ts';
  import Band from '../../../marks/Band.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Plot, Point, Readout } from '../../../marks/plot.ts';
  import Rule from '../../../marks/Rule.svelte';
  import { SERIES } from '../../../theme/colors.ts';
  import { capitalised, formatFixed } from '../../../theme/format.ts';
  import { PROBES } from '../colors.ts';
  import HighlightStripes from '../HighlightStripes.svelte';
  import { nearestIndex } from '../marks.ts';
  import { selection } from '../workbench.svelte.ts';

  const { plot }: { plot: BorutaPlot } = $props();
  const { features, bestShadow } = $derived(plot);
  const names = $derived(features.map(({ name }) => name));
  const x = $derived(categoryAxis(names));
  const COLORS = { confirmed: SERIES[0], tentative: SERIES[1], rejected: SERIES[2] };

  const verdicts = $derived(
    Object.entries(COLORS).map(([verdict, color]) => {
      const places = features.flatMap((feature, at) => (feature.verdict === verdict ? at : []));
      return { label: `${capitalised(verdict)}: ${places.length}`, color, mark: 'filled' as const, places };
    }),
  );

  function boxPath(box: Box, at: number, { x, y }: Plot): string {
    const [least, low, median, high, most] = box.map(y);
    const [left, right] = [x(at - 0.33), x(at + 0.33)];
    return `M${x(at)},${least}V${low}M${x(at)},${high}V${most}M${left},${low}H${right}V${high}H${left}ZM${left},${median}H${right}`;
  }

  function hover(point: Point): Readout {
    const at = nearestIndex(point.x, features);
    const { name, verdict, hits, runs, box } = features[at];
    const rows = [
      { label: 'Verdict', value: verdict, color: COLORS[verdict] },
      { label: 'Beat every shadow', value: `${hits} of ${runs}` },
      { label: 'Median Z', value: formatFixed(box[2], 1) },
    ];
    return { title: name, rows, at: { x: at } };
  }

  const table = (): CsvTable => [
    ['feature', 'verdict', 'hits', 'forests', 'min', 'lower quartile', 'median', 'upper quartile', 'max'],
    ...features.map(({ name, verdict, hits, runs, box }) => [name, verdict, hits, runs, ...box]),
  ];
</script>

<Figure title="Boruta" note="Importances over {counted(plot.runs, 'forest')}" {table} grow>
  <Frame
    label="Importance of each feature"
    {x}
    y={{
      domain: paddedRange([...bestShadow, ...features.flatMap(({ box }) => box)]),
      label: 'Permutation importance (Z)',
    }}
    legend={[...verdicts, { label: 'Range of the best shadow', color: PROBES, mark: 'filled' }]}
    {hover}
    onpick={(point, event) => selection.highlight([names[nearestIndex(point.x, names)]], event)}
  >
    {#snippet children(frame)}
      <HighlightStripes {names} along="x" />
      <Band slices={x.domain.map((at) => ({ at, low: bestShadow[0], high: bestShadow[4] }))} color={PROBES} />
      <Rule y={bestShadow[2]} />
      {#each verdicts as { color, places } (color)}
        <path
          d={places.map((at) => boxPath(features[at].box, at, frame)).join('')}
          fill={color}
          fill-opacity="0.35"
          stroke={color}
        />
      {/each}
    {/snippet}
  </Frame>
</Figure>

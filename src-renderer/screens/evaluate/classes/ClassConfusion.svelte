<script lang="ts">
  import { sum } from 'd3';
  import MeasureTabs from '../MeasureTabs.svelte';
  import Cells, { type Cell } from '../../../marks/Cells.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import { categoryAxis } from '../../../marks/axes.ts';
  import type { Point, Readout } from '../../../marks/plot.ts';
  import { shownMeasure } from '../measured.ts';
  import type { ClassPerformance } from '../../../../src-main/contract/performance.ts';
  import { sequentialColor } from '../../../theme/colors.ts';
  import { formatCount, formatPercent } from '../../../theme/format.ts';

  const { classes }: { classes: ClassPerformance } = $props();

  const { names, confusion } = $derived(classes);
  const measure = $derived(shownMeasure());
  const shares = $derived(confusion.map((sums) => sums[measure].map((own) => own / sum(sums[measure]))));
  const cells = $derived(
    shares.flatMap((row, truth) =>
      row.map((share, taken): Cell => ({
        x: [taken - 0.5, taken + 0.5],
        y: [truth - 0.5, truth + 0.5],
        color: sequentialColor(0.75 * Math.max(share, 0)),
        text: formatPercent(share),
      })),
    ),
  );

  function hover({ x, y }: Point): Readout {
    const [taken, truth] = [x, y].map((at) => Math.min(Math.max(Math.round(at), 0), names.length - 1));
    return {
      title: `${names[truth]} taken for ${names[taken]}`,
      rows: [
        { label: 'Share', value: formatPercent(shares[truth][taken]) },
        { label: 'Events', value: formatCount(confusion[truth].rows[taken]) },
      ],
      at: { x: taken, y: truth },
    };
  }
</script>

<Figure
  title="Confusion matrix"
  note="Each row sums to 100%"
  grow
  table={() => [
    ['true class', ...names],
    ...confusion.map((sums, truth) => [names[truth], ...sums[measure]]),
  ]}
>
  {#snippet controls()}<MeasureTabs />{/snippet}
  <Frame
    label="Confusion matrix"
    x={{ ...categoryAxis(names), label: 'Likeliest class' }}
    y={{ ...categoryAxis(names, true), label: 'True class' }}
    {hover}
  >
    <Cells {cells} />
  </Frame>
</Figure>

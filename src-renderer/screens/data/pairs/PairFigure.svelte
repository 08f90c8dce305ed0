<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.pairFigure', { scattered: false, log: false });
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import Tabs from '../../../controls/Tabs.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import { densityTable } from '../../../plots/density.ts';
  import DensityPlot from '../../../plots/DensityPlot.svelte';
  import { scatterTable } from '../../../plots/scatter.ts';
  import ScatterPlot from '../../../plots/ScatterPlot.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import Refreshing from '../Refreshing.svelte';

  interface Props {
    x: string;
    y: string;
    /** In pixels. Without it the figure fills its place. */
    height?: number;
    controls?: Snippet;
  }

  /** Two columns against each other, as a density for each class or as a scatter plot. */
  const { x, y, height, controls: more }: Props = $props();
  const POINTS = 3000;
  const MODES = [
    { value: false, label: 'Density' },
    { value: true, label: 'Scatter' },
  ];

  const density = new Query('density', () => (look.scattered ? null : { x, y }));
  const scatter = new Query('scatter', () => (look.scattered ? { columns: [x, y], limit: POINTS } : null));
  const [xLabel, yLabel] = $derived([x, y].map((column) => axisTitle(session.analysis, column)));

  function table(): CsvTable {
    if (scatter.value) return scatterTable(scatter.value, [x, y]);
    return density.value ? densityTable(density.value) : [];
  }
</script>

<Figure
  title="{y} against {x}"
  note={look.scattered
    ? `Up to ${POINTS.toLocaleString('en')} training events of each class, unweighted`
    : 'Training events'}
  bind:log={() => (look.scattered ? undefined : look.log), (chosen) => (look.log = chosen ?? false)}
  grow={!height}
  {table}
>
  {#snippet controls()}
    {@render more?.()}
    <Tabs segmented label="Plot" options={MODES} bind:value={look.scattered} />
  {/snippet}
  {#if look.scattered}
    <Refreshing query={scatter}>
      {#snippet children(points)}
        <ScatterPlot
          scatter={points}
          x={{ column: 0, label: xLabel }}
          y={{ column: 1, label: yLabel }}
          {height}
        />
      {/snippet}
    </Refreshing>
  {:else}
    <Refreshing query={density}>
      {#snippet children(cells)}<DensityPlot
          density={cells}
          {xLabel}
          {yLabel}
          log={look.log}
          {height}
        />{/snippet}
    </Refreshing>
  {/if}
</Figure>

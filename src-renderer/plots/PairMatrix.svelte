<script lang="ts">
  import type { ColumnHistogram, Scatter } from '../../src-main/contract/data/views.ts';
  import KeyLine from './KeyLine.svelte';
  import { scatterLegend } from './scatter.ts';
  import ScatterPlot from './ScatterPlot.svelte';
  import ShapePlot from './ShapePlot.svelte';

  interface Props {
    scatter: Scatter;
    /** For the diagonal, one for each of the scatter's columns. */
    histograms: (ColumnHistogram | null | undefined)[];
    labels: string[];
    onpick(x: number, y: number): unknown;
  }

  const { scatter, histograms, labels, onpick }: Props = $props();
  const LEFT = 64;
  const MIN_HEIGHT = 56;
  const last = $derived(labels.length - 1);
</script>

<div class="key"><KeyLine entries={scatterLegend(scatter)} /></div>
<!-- The outer cells also span a narrow track that holds their axis, which keeps all the frames one size. -->
<div class="matrix grow" style:--count={labels.length} style:--left="{LEFT - 2}px">
  {#each labels as yLabel, row (row)}
    {#each labels.slice(0, row + 1) as xLabel, column (column)}
      {const left = $derived(column === 0 ? LEFT : 2)}
      {const histogram = $derived(histograms[row])}
      <div
        class="stack"
        style:grid-column={column === 0 ? '1 / 3' : column + 2}
        style:grid-row="{row + 1} / span {row === last ? 2 : 1}"
      >
        {#if row === column && histogram}
          <ShapePlot
            label={xLabel}
            {histogram}
            x={row === last ? { label: xLabel } : { unlabelled: true }}
            onpick={() => onpick(row, row)}
            leastHeight={MIN_HEIGHT}
            {left}
          />
        {:else if row > column}
          <ScatterPlot
            {scatter}
            x={{ column, label: xLabel, bare: row < last }}
            y={{ column: row, label: yLabel, bare: column > 0 }}
            legend={[]}
            onpick={() => onpick(column, row)}
            leastHeight={MIN_HEIGHT}
            {left}
          />
        {/if}
      </div>
    {/each}
  {/each}
</div>

<style>
  .key {
    align-self: end;
    margin: 6px 10px -28px;
  }

  .matrix {
    display: grid;
    grid-template-rows: repeat(var(--count), 1fr) 31px;
    grid-template-columns: var(--left) repeat(var(--count), 1fr);
  }

  .matrix > div {
    min-height: 0;
  }
</style>

<script lang="ts">
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Slider from '../../../controls/Slider.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatFixed } from '../../../theme/format.ts';
  import Untick from '../Untick.svelte';
  import { selection, views } from '../workbench.svelte.ts';
  import CorrelationChoice from './CorrelationChoice.svelte';
  import { clustersOf, type Edge, edgesOf, typicalThreshold } from './graph.ts';
  import Network from './Network.svelte';

  const { ranking }: { ranking: Ranking | undefined } = $props();
  const task = new Task('correlate', () => ({ ...views.network }), {
    auto: true,
    standsIn: ({ among }) => among !== 'difference',
  });

  const { method } = $derived(views.network);
  const thresholdOf = (of: typeof method, edges: Edge[]): number =>
    views.thresholds[of] ?? typicalThreshold(edges);

  const clustersAmong = (names: string[], edges: Edge[]): string[][] =>
    clustersOf(names.length, edges)
      .filter(({ length }) => length > 1)
      .map((members) => members.map((node) => names[node]));

  /** One highlighted feature stands for its cluster. Several stand for themselves, as a lasso may take part of one. */
  function scopeOf(clusters: string[][], touched: string[][]): { groups: string[][]; name: string } {
    const { length } = selection.highlighted;
    if (length === 0) return { groups: clusters, name: 'every cluster' };
    if (length === 1) return { groups: touched, name: 'this cluster' };
    const groups = touched.map((members) => members.filter(selection.isHighlighted));
    return { groups, name: touched.length > 1 ? `each cluster in these ${length}` : `these ${length}` };
  }
</script>

<div class="row wrap">
  <CorrelationChoice
    bind:method={views.network.method}
    bind:among={views.network.among}
    populations={['both', 'signal', 'background']}
  />
  <Slider
    label="Link above"
    value={thresholdOf(method, edgesOf(task.result?.matrix ?? []))}
    min={0}
    max={1}
    step={0.005}
    format={(value) => formatFixed(value, 3)}
    oninput={(value) => (views.thresholds[method] = value)}
  />
  <span class="grow"></span>
  <CopyCommand {task} />
</div>
<TaskView {task} title="Draw the network of correlations" action="Correlate">
  {#snippet children(correlations, { options })}
    {const { names, matrix } = $derived(correlations)}
    {const allEdges = $derived(edgesOf(matrix))}
    {const threshold = $derived(thresholdOf(options.method, allEdges))}
    {const edges = $derived(allEdges.filter(({ correlation }) => Math.abs(correlation) > threshold))}
    {const clusters = $derived(clustersAmong(names, edges))}
    {const touched = $derived(clusters.filter((members) => members.some(selection.isHighlighted)))}
    <Network
      {correlations}
      {edges}
      {ranking}
      note="{counted(clusters.length, 'cluster')} and {names.length - clusters.flat().length} alone"
    />
    <div class="row">
      <p class="hint grow">Drag a node to pin it, and double-click to free it. Shift-drag to lasso.</p>
      {#if touched.length > 0}
        <Button small onclick={() => selection.highlight(touched.flat())}>Highlight the cluster</Button>
      {/if}
      {const { groups, name } = $derived(scopeOf(clusters, touched))}
      <Untick
        small
        title="Of the ticked features in a cluster, keep the best ranked"
        names={selection.allButBest(groups, ranking)}
      >
        {#snippet children(count)}Keep the best of {name}, untick {count}{/snippet}
      </Untick>
    </div>
  {/snippet}
</TaskView>

<script lang="ts">
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Slider from '../../../controls/Slider.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { Task } from '../../../session/runs.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatFixed } from '../../../theme/format.ts';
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
      <Button
        small
        disabled={!ranking || clusters.length === 0}
        title="Tick the best ranked feature of a cluster, and untick its others"
        onclick={() => ranking && selection.keepBest(touched.length > 0 ? touched : clusters, ranking)}
      >
        Keep the best of {['every cluster', 'this cluster', 'these clusters'][Math.min(touched.length, 2)]}
      </Button>
    </div>
  {/snippet}
</TaskView>

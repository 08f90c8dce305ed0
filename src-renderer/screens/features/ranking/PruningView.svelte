<script lang="ts">
  import { pruningSettings } from '../../../../src-main/contract/runs/features/pruning.ts';
  import { prune } from '../../../../src-main/statistics/pruning.ts';
  import { givenSettings } from '../../../../src-main/contract/runs/features/selection.ts';
  import { resolveSettings } from '../../../../src-main/contract/settings.ts';
  import Slider from '../../../controls/Slider.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatFixed } from '../../../theme/format.ts';
  import Untick from '../Untick.svelte';
  import { selection, setSetting } from '../workbench.svelte.ts';
  import DroppedTable from './DroppedTable.svelte';

  const task = new Task('redundancy', () => ({}), { auto: true });
  const settled = $derived(resolveSettings(pruningSettings, givenSettings(session.analysis, 'prune')));
  let thresholds = $derived(settled);
  // Among the ticked features only, as a copy of one that is not ticked repeats nothing.
  const repeats = $derived.by(() => {
    if (!task.result) return [];
    const { features, order } = task.result;
    const ticked = order.filter((index) => selection.isTicked(features[index].name));
    return prune({ features, order: ticked }, thresholds).dropped.map(({ name }) => name);
  });
</script>

<div class="row wrap">
  {#each ['pearson', 'spearman'] as const as method (method)}
    <Slider
      label={pruningSettings[method].label}
      value={settled[method]}
      min={pruningSettings[method].min}
      max={1}
      step={0.005}
      format={(value) => formatFixed(value, 3)}
      oninput={(value) => (thresholds = { ...thresholds, [method]: value })}
      onchange={(value) => setSetting('prune', method, value)}
    />
  {/each}
  <span class="grow"></span>
  <Untick names={repeats}>
    {#snippet children(count)}Untick {task.result ? `the ${count}` : 'those'} that repeat{/snippet}
  </Untick>
  <CopyCommand {task} />
</div>
<TaskView {task} title="Find the features that repeat others" action="Find copies">
  {#snippet children(redundancy)}
    {const { kept, dropped } = $derived(prune(redundancy, thresholds))}
    <p class="hint">
      {dropped.length} of {kept.length + dropped.length} features repeat a better ranked one, or are constant. Click
      one to see it against the feature that stands for it.
    </p>
    <DroppedTable {dropped} />
  {/snippet}
</TaskView>

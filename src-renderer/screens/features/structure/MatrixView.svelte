<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('features.matrix', { tickedOnly: false });
</script>

<script lang="ts">
  import { POPULATIONS } from '../../../../src-main/contract/runs/features/structure.ts';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { selection, views } from '../workbench.svelte.ts';
  import CorrelationChoice from './CorrelationChoice.svelte';
  import Matrix from './Matrix.svelte';

  const task = new Task('correlate', () => ({ ...views.matrix }), { auto: true });
  const filtered = $derived(look.tickedOnly && selection.ticked.length > 0);
</script>

<div class="row wrap">
  <CorrelationChoice
    bind:method={views.matrix.method}
    bind:among={views.matrix.among}
    populations={POPULATIONS}
  />
  <Checkbox label="Ticked only" checked={look.tickedOnly} onchange={(on) => (look.tickedOnly = on)} />
  <span class="grow"></span>
  <CopyCommand {task} />
</div>
<TaskView {task} title="Correlate every pair of features" action="Correlate">
  {#snippet children(correlations)}
    {const { names, order, notes } = $derived(correlations)}
    {const shown = $derived(filtered ? order.filter((index) => selection.isTicked(names[index])) : order)}
    <Matrix
      {correlations}
      order={shown.length > 0 ? shown : order}
      difference={task.shown?.options.among === 'difference'}
    />
    {#each notes as note (note)}<p class="hint">{note}</p>{/each}
  {/snippet}
</TaskView>

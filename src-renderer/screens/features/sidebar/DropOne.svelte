<script lang="ts">
  import Button from '../../../controls/Button.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import JobProgress from '../../../session/JobProgress.svelte';
  import { todaysMetric } from '../../../session/target.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import { formatEstimate, formatFigure } from '../../../theme/format.ts';
  import { selection, views } from '../workbench.svelte.ts';

  const { name }: { name: string } = $props();
  const droppable = $derived(selection.isTicked(name) && selection.ticked.length > 1);
  const task = new Task('compareSets', () =>
    droppable ? { without: name, learner: views.comparingWith } : null,
  );
  const [all, without] = $derived(task.result ?? []);
</script>

{#if task.job}
  <JobProgress job={task.job} />
{:else if all && without}
  {const { value, error } = $derived(without.change)}
  <p class="hint number" role="status">
    <strong>{value < -2 * error ? 'It is worth keeping.' : 'It can go.'}</strong>
    Without it the cross-validated {todaysMetric().title} goes from {formatFigure(all.auc.value)} to
    {formatFigure(without.auc.value)}, a change of {formatEstimate(todaysMetric().direction * value, error)}.
  </p>
{:else if droppable}
  <div><Button small onclick={() => task.start()}>What if I drop this one?</Button></div>
  <InlineError message={task.failure?.cause === 'cancelled' ? null : task.failure?.message} />
{/if}

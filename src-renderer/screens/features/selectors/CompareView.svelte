<script lang="ts">
  import { todaysMetric } from '../../../session/target.ts';
  import { QUICK_LEARNER } from '../../../../src-main/contract/runs/features/selection.ts';
  import { lostFeature } from '../../../../src-main/contract/runs/features/usefulness.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Select from '../../../controls/Select.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { learners } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatEstimate } from '../../../theme/format.ts';
  import { views } from '../workbench.svelte.ts';
  import KeptTable from './KeptTable.svelte';

  const task = new Task('compareSets', () => ({ learner: views.comparingWith }), {
    standsIn: ({ without }) => without === undefined,
  });
  const options = $derived([
    { value: QUICK_LEARNER, label: 'Quick BDT' },
    ...(learners.value ?? []).map(({ name, title }) => ({ value: name, label: title })),
  ]);
</script>

<Panel title="Feature sets" note="5-fold cross-validation on the training events">
  {#snippet actions()}
    <Select
      small
      label="Learner"
      value={views.comparingWith}
      {options}
      onchange={(name) => (views.comparingWith = name)}
    />
    <CopyCommand {task} />
  {/snippet}
  <TaskView
    {task}
    title="Compare the ticked features with your named sets"
    hint={session.analysis.featureSets.length === 0
      ? 'There are none yet. Tick some features, and name the set on the left.'
      : undefined}
    action="Compare"
  >
    {#snippet children(sets)}
      <table class="facts">
        <thead>
          <tr><th>Set</th><th>Features</th><th>{todaysMetric().title}</th><th>Against the ticked set</th></tr>
        </thead>
        <tbody>
          {#each sets as { name, features, auc, change }, at (at)}
            {const moved = $derived(todaysMetric().direction * change.value)}
            <tr>
              <td>{name}</td>
              <td>{features.length}</td>
              <td>{formatEstimate(auc.value, auc.error)}</td>
              <td>
                {at === 0 ? '' : `${moved > 0 ? '+' : ''}${formatEstimate(moved, change.error)}`}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
      <p class="hint">
        A set that was selected on these same events scores a little high. The test sample has the last word.
      </p>
    {/snippet}
  </TaskView>
  {#each session.analysis.featureSets as set (set.name)}
    {const lost = $derived(lostFeature(set, session.analysis))}
    {#if lost !== undefined}
      <p class="hint">“{set.name}” is left out, as {lost} is no longer a feature.</p>
    {/if}
  {/each}
</Panel>
<KeptTable />

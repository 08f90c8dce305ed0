<script lang="ts">
  import type { Method } from '../../../src-main/contract/settings.ts';
  import TaskView from '../../session/TaskView.svelte';
  import { tuning } from './search.svelte.ts';
  import Trials from './Trials.svelte';

  const { learner }: { learner: Method } = $props();
</script>

<TaskView
  task={tuning}
  title="Find better settings"
  hint={tuning.ready
    ? 'Each trial is scored by cross-validation on the training events, so the test events stay untouched.'
    : 'Tick at least one setting to search.'}
  action="Start tuning"
  resume="Resume"
>
  {#snippet live(trials)}
    {#if tuning.run}<Trials {learner} {trials} run={tuning.run} />{/if}
  {/snippet}
  {#snippet children({ trials })}
    {#if tuning.shown}<Trials {learner} {trials} run={tuning.shown} />{/if}
  {/snippet}
</TaskView>

<script lang="ts">
  import type { Method } from '../../../src-main/contract/settings.ts';
  import ResultFrame from '../../session/ResultFrame.svelte';
  import { pointsOf, runsOf } from '../../session/runs.svelte.ts';
  import StaleNote from '../../session/StaleNote.svelte';
  import TaskView from '../../session/TaskView.svelte';
  import { tuning } from './search.svelte.ts';
  import Trials from './Trials.svelte';

  const { learner }: { learner: Method } = $props();

  /** The learner's last search, if it was stopped and is no longer the one that Tune would resume. */
  const stopped = $derived.by(() => {
    const last = runsOf('tune').findLast((run) => run.options.learner === learner.name);
    const isCurrent =
      tuning.running || tuning.showsPoints || tuning.result !== undefined || tuning.failure !== null;
    return last?.state === 'failed' && pointsOf(last).length > 0 && !isCurrent ? last : undefined;
  });
</script>

{#if stopped}
  <StaleNote
    message="This search was stopped before the end, and something has changed since."
    onrerun={() => tuning.start()}
  />
  <ResultFrame run={stopped.id} stale fits gap={8}>
    <Trials {learner} trials={pointsOf(stopped)} run={stopped} />
  </ResultFrame>
{:else}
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
{/if}

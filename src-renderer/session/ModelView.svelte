<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Action } from '../controls/action.svelte.ts';
  import InlineError from '../controls/InlineError.svelte';
  import { call } from './client.ts';
  import { models, type TrainedModel } from './models.svelte.ts';
  import { navigation } from './navigation.svelte.ts';
  import ResultFrame from './ResultFrame.svelte';
  import { startRun } from './runs.svelte.ts';
  import StaleNote from './StaleNote.svelte';

  interface Props {
    model: TrainedModel;
    /** Leaves its contents undimmed and working, as a stale model may still be saved. */
    usable?: boolean;
    children: Snippet;
  }

  /** Holds whatever shows a model's results. */
  const { model, usable, children }: Props = $props();
  const training = new Action();
  const { run, result, title } = $derived(model);
  // An ensemble needs its members trained again first.
  const standsAlone = $derived(run.kind === 'train' || run.kind === 'outsideModel');

  async function trainAgain(): Promise<void> {
    const { picked } = models;
    const again = await startRun(run.kind, run.kind === 'train' ? { learner: result.learner } : run.options);
    await call('runResult', { id: again.id });
    // A user who has since picked another model is not pulled back.
    if (models.picked === picked) models.focus(again);
  }
</script>

{#if run.stale}
  <StaleNote
    message={training.busy ? 'Training it again…' : `The analysis has changed since ${title} was trained.`}
    action={standsAlone ? undefined : 'Go to Train'}
    onrerun={standsAlone ? () => training.run(trainAgain) : () => (navigation.step = 'train')}
  />
  <InlineError message={training.error} />
{/if}
<ResultFrame run={run.id} stale={run.stale} {usable} {children} />

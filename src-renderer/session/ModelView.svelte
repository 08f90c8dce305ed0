<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { LearnerChoice } from '../../src-main/contract/design.ts';
  import type { Run } from '../../src-main/contract/runs/index.ts';
  import { trainingChoice } from '../../src-main/contract/runs/train.ts';
  import { Action } from '../controls/action.svelte.ts';
  import Button from '../controls/Button.svelte';
  import InlineError from '../controls/InlineError.svelte';
  import { call } from './client.ts';
  import { changedSettings, models, type AnyModel } from './models.svelte.ts';
  import ResultFrame from './ResultFrame.svelte';
  import { startRun } from './runs.svelte.ts';
  import { session } from './session.svelte.ts';
  import StaleNote from './StaleNote.svelte';

  interface Props {
    model: AnyModel;
    /** Leaves its contents undimmed and working, as a stale model may still be saved. */
    usable?: boolean;
    children: Snippet;
  }

  /** Holds whatever shows a model's results. */
  const { model, usable, children }: Props = $props();
  const training = new Action();
  const { run, result, title } = $derived(model);

  const spelt = (choice: LearnerChoice): string =>
    JSON.stringify(changedSettings(choice).toSorted((a, b) => a.label.localeCompare(b.label)));
  const hasOwnSettings = $derived(
    run.kind === 'train' && spelt(result) !== spelt(trainingChoice(session.analysis, result.learner)),
  );
  const message = $derived(
    `The analysis has changed since ${title} was trained.${hasOwnSettings ? ' Re-run keeps its own settings.' : ''}`,
  );

  const train = (order: () => Promise<Run>): Promise<void> => training.run(() => models.follow(order()));
</script>

{#if run.stale}
  <StaleNote
    message={training.busy ? 'Training it again…' : message}
    onrerun={() => train(() => call('repeatRun', { id: run.id }))}
  >
    {#if hasOwnSettings}
      <Button small passive onclick={() => train(() => startRun('train', { learner: result.learner }))}>
        Train with today's settings
      </Button>
    {/if}
  </StaleNote>
  <InlineError message={training.error} />
{/if}
<ResultFrame run={run.id} stale={run.stale} {usable} {children} />

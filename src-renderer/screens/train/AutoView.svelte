<script lang="ts" module>
  import { call } from '../../session/client.ts';
  import { models } from '../../session/models.svelte.ts';
  import { view } from './view.svelte.ts';

  export async function startAuto(): Promise<void> {
    view.tab = 'auto';
    models.focus(await call('auto', { seconds: view.autoSeconds }));
  }
</script>

<script lang="ts">
  import type { AutoStep } from '../../../src-main/contract/auto.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Panel from '../../controls/Panel.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import JobProgress from '../../session/JobProgress.svelte';
  import { navigation } from '../../session/navigation.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import StaleNote from '../../session/StaleNote.svelte';
  import Leaderboard from './Leaderboard.svelte';

  const { running, steps, model, failure, stale } = $derived(session.auto);
  const job = $derived(session.jobs.find(({ queued }) => !queued));

  /** Goes to where the step's choice can be changed, by the kind of its last run. */
  function revisit({ runs }: AutoStep): void {
    const kind = session.runs.find(({ id }) => id === runs.at(-1))?.kind;
    if (kind === 'select') navigation.step = 'features';
    else view.tab = kind === 'tune' ? 'tuning' : 'models';
  }

  function evaluate(id: string): void {
    models.focus({ id });
    navigation.step = 'evaluate';
  }
</script>

<Panel title="Automatic analysis">
  {#snippet actions()}<CopyCommand
      task={{ kind: 'auto', options: { seconds: view.autoSeconds } }}
    />{/snippet}
  <p class="muted">
    Auto selects among the ticked features, compares the learners, tunes the best and reviews the model, all
    on training events. Each choice goes into your analysis, where you can change or undo it.
  </p>
  <div class="row">
    Time budget
    <NumberField
      label="Time budget in seconds"
      value={view.autoSeconds}
      min={1}
      max={86400}
      width={64}
      oncommit={(seconds) => (view.autoSeconds = seconds)}
    />
    <span class="muted">seconds</span>
    <Button disabled={running} onclick={startAuto}>{steps.length > 0 ? 'Run again' : 'Start'}</Button>
  </div>
  {#if failure?.cause === 'cancelled'}
    <p role="status">Auto was cancelled before it had a model. It changed only what is listed here.</p>
  {:else}
    <InlineError message={failure?.message} />
  {/if}
  {#if stale && steps.length > 0}
    <StaleNote message="The analysis has changed since Auto made these choices." onrerun={startAuto} />
  {/if}
  <ol class={{ stale }}>
    {#each steps as step, index (index)}
      <li>
        <span class={['count', { finished: step.done }]}>{index + 1}</span>
        <div class="grow">
          <strong>{step.title}</strong>
          {#if step.outcome}<p class="muted">{step.outcome}</p>{/if}
          {#if !step.done && !running}
            <p class="muted">Stopped before the end.</p>
          {:else if !step.done && job}
            <JobProgress {job} />
          {/if}
        </div>
        {#if step.outcome && step.runs.length > 0}
          <Button small aria-label="Change: {step.title}" onclick={() => revisit(step)}>Change</Button>
        {/if}
      </li>
    {/each}
  </ol>
  {#if !running && model !== null}
    <div>
      <Button kind="primary" onclick={() => evaluate(model)}>Evaluate the model</Button>
    </div>
  {/if}
</Panel>
{#if models.all.length > 0}<Leaderboard />{/if}

<style>
  ol {
    padding: 0;
  }

  li {
    display: flex;
    gap: 12px;
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }

  .count {
    flex: none;
    width: 20px;
    height: 20px;
    border-radius: 50%;
    background: var(--hover);
    font-size: 11px;
    text-align: center;
  }

  .finished {
    background: var(--selected);
    color: var(--accent);
  }
</style>

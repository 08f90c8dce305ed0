<script lang="ts">
  import {
    adoptFormulas,
    type Proposal,
    proposedFormulas,
  } from '../../../../src-main/contract/runs/features/construction.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatEstimate, formatFixed } from '../../../theme/format.ts';
  import Particles from './Particles.svelte';
  import Proposals from './Proposals.svelte';

  const task = new Task('construct', () => ({}));
  const ticked = $derived(proposedFormulas(session.analysis));

  /** One that rebuilds a spectator needs a tick of its own. */
  const unticked = (formulas: Proposal[]): Proposal[] =>
    formulas.filter(
      ({ expression, rebuilds }) => !rebuilds && !ticked.some((own) => own.expression === expression),
    );

  async function searchOn(): Promise<void> {
    await session.edit({ proposed: [] });
    await task.start();
  }
</script>

<Particles />
<TaskView
  {task}
  title="Find formulas worth adding"
  hint="Each is judged by what it adds to a model of the ticked features."
  action="Construct"
  resume="Construct again"
>
  {#snippet live(formulas)}<Proposals {formulas} disabled />{/snippet}
  {#snippet children({ formulas, auc, tried })}
    {const rest = $derived(unticked(formulas))}
    <div class="row">
      <p class="grow" role="status">
        {#if formulas.length === 0}
          None of {counted(tried, 'formula')} adds more than chance would.
        {:else if auc}
          AUC <span class="number">{formatFixed(auc.before, 3)}</span> →
          <strong class="number">{formatFixed(auc.after, 3)}</strong>, a gain of
          <span class="number">{formatEstimate(auc.gain.value, auc.gain.error)}</span>
          <span class="hint">
            on {counted(auc.events, 'event')} that had no part in choosing their formulas
          </span>
        {/if}
      </p>
      {#if ticked.length > 0}
        <Button
          small
          title="Count the ticked formulas among the features, and search again"
          onclick={searchOn}
        >
          Build on the ticked
        </Button>
      {/if}
      {#if rest.length > 0}
        <Button
          small
          kind="primary"
          onclick={() => session.edit((analysis) => adoptFormulas(analysis, rest))}
        >
          Tick {rest.length === formulas.length ? 'all' : 'these'}
          {rest.length}
        </Button>
      {/if}
      <CopyCommand {task} />
    </div>
    {#if formulas.length > 0}
      <Proposals {formulas} disabled={task.stale} />
      <p class="hint">
        The best of {counted(tried, 'formula')}. Each gain is over the features and the formulas above it, and
        runs high, as the formula was chosen on it.
      </p>
    {/if}
  {/snippet}
</TaskView>

<script lang="ts">
  import { sum } from 'd3';
  import { SvelteSet } from 'svelte/reactivity';
  import type { TrainingEstimate } from '../../../src-main/contract/model/details.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Dialog from '../../controls/Dialog.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import { call } from '../../session/client.ts';
  import { learnerTitle, models } from '../../session/models.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { formatDuration } from '../../theme/format.ts';
  import { view } from './view.svelte.ts';

  const { estimates, onclose }: { estimates: TrainingEstimate[]; onclose(): void } = $props();
  const starting = new Action();
  const skipped = new SvelteSet<string>();
  const chosen = $derived(estimates.filter(({ learner }) => !skipped.has(learner)));

  const roughly = (seconds: number): string =>
    seconds < 1 ? 'under 1 s' : `about ${formatDuration(seconds)}`;

  // The quick ones go first, so that the leaderboard fills at once.
  async function trainAll(): Promise<void> {
    const learners = chosen.toSorted((a, b) => a.seconds - b.seconds).map(({ learner }) => learner);
    const runs = await call('trainAll', { learners });
    const own = runs[learners.indexOf(session.analysis.learner)];
    if (own) models.focus(own);
    view.tab = 'models';
    onclose();
  }
</script>

<Dialog title="Train all" width={480} {onclose}>
  <p class="muted">
    Each learner is trained in turn, with its own settings, on the same events and features.
  </p>
  <table class="facts">
    <tbody>
      {#each estimates as { learner, seconds, subsample } (learner)}
        <tr>
          <td>
            <Checkbox
              label={learnerTitle(learner)}
              checked={!skipped.has(learner)}
              onchange={(ticked) => (ticked ? skipped.delete(learner) : skipped.add(learner))}
            />
          </td>
          <td class="muted" title={subsample?.message}>
            {subsample ? `on ${counted(subsample.events, 'event')}, ` : ''}{roughly(seconds)}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <InlineError message={starting.error} />
  {#snippet footer()}
    <span class="muted grow">In all, {roughly(sum(chosen, ({ seconds }) => seconds))}</span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={chosen.length === 0} onclick={() => starting.run(trainAll)}>
      Train {counted(chosen.length, 'model')}
    </Button>
  {/snippet}
</Dialog>

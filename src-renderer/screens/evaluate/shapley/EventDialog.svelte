<script lang="ts">
  import { type EventExplanation, METHOD_NOTES } from '../../../../src-main/contract/runs/shapley.ts';
  import Dialog from '../../../controls/Dialog.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { diagnose } from '../../../session/diagnostics.ts';
  import type { TrainedModel } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatNumber } from '../../../theme/format.ts';
  import { EVENT_NAMES } from '../measured.ts';
  import { explaining } from './explaining.svelte.ts';
  import Waterfall from './Waterfall.svelte';

  const { model }: { model: TrainedModel } = $props();
  const wanted = $derived(explaining.event);
  const task = diagnose('explainEvent', () => wanted, { ofModel: false, standsIn: () => false });

  function describe({ sample, entry, object, part, signal }: EventExplanation): string {
    const place = `Entry ${entry}${session.analysis.objects === null ? '' : `, object ${object},`} of ${sample}`;
    return part === 'data'
      ? `${place}.`
      : `${place} is ${signal ? 'signal' : 'background'}, and among the ${EVENT_NAMES[part]} events.`;
  }
</script>

<Dialog
  title="Why {model.title} gave this event its score"
  width={760}
  onclose={() => (explaining.event = null)}
>
  {#if wanted?.score !== undefined}
    <div class="row">
      <span class="muted grow">The event nearest to a score of {formatNumber(wanted.score, 3)}</span>
      <Tabs
        segmented
        label="Class of the event"
        value={wanted.class}
        options={[
          { value: undefined, label: 'Either class' },
          { value: 'signal' as const, label: 'Signal' },
          { value: 'background' as const, label: 'Background' },
        ]}
        onchange={(chosen) => (explaining.event = { ...wanted, class: chosen })}
      />
    </div>
  {/if}
  <TaskView {task} title="What moved this event's score?">
    {#snippet children(explanation)}
      <!-- It may have been explained before the data were blinded again. -->
      {#if explanation.part !== 'data' || session.analysis.evaluation.unblinded}
        <p>{describe(explanation)}</p>
        <Waterfall {explanation}>
          {#snippet controls()}<CopyCommand {task} />{/snippet}
        </Waterfall>
        <p class="hint">{METHOD_NOTES[explanation.method]}</p>
      {/if}
    {/snippet}
  </TaskView>
</Dialog>

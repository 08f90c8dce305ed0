<script lang="ts">
  import type { Performance } from '../../../src-main/contract/performance.ts';
  import { scoreOf } from '../../../src-main/statistics/scores.ts';
  import Grid from '../../controls/Grid.svelte';
  import { IN_REPORT } from '../../controls/Interactive.svelte';
  import Handle from '../../marks/Handle.svelte';
  import type { Point } from '../../marks/plot.ts';
  import { scoreAxis } from '../../plots/score-axis.ts';
  import ScoresFigure from '../../plots/ScoresFigure.svelte';
  import { applies, diagnose } from '../../session/diagnostics.ts';
  import type { TrainedModel } from '../../session/models.svelte.ts';
  import CompareModels from './CompareModels.svelte';
  import Confusion from './Confusion.svelte';
  import { comparesModels, cutHandle, EVENT_NAMES, shownEvents, shownRivals } from './measured.ts';
  import Metrics from './Metrics.svelte';
  import OverlaidScores from './OverlaidScores.svelte';
  import RocFigure from './RocFigure.svelte';
  import { explaining } from './shapley/explaining.svelte.ts';
  import { view } from './view.svelte.ts';

  const { model, performance }: { model: TrainedModel; performance: Performance } = $props();
  const { train } = $derived(model.result);
  const rivalry = diagnose('rivals');
  const rivals = $derived(shownRivals(rivalry.result));
  const events = $derived(shownEvents());
  // Out-of-fold margins have a range of their own, so they are drawn against the score only.
  const raw = $derived(view.raw && events !== 'outOfFold');

  function pickEvent({ x }: Point): void {
    const score = Number(scoreOf(scoreAxis(train, raw).toMargin(x)).toFixed(6));
    explaining.event = { score, part: events === 'test' ? 'test' : 'train' };
  }
</script>

<Grid rows="minmax(340px, 1fr) auto">
  <RocFigure {model} {performance} {rivals} />
  {#if comparesModels()}<OverlaidScores />{:else}<ScoresFigure
      {train}
      unseen={events === 'train' ? null : performance}
      unseenName={EVENT_NAMES[events]}
      {raw}
      note={model.title}
      tip={applies('explainEvent') ? '· Click to explain an event' : undefined}
      onpick={IN_REPORT || !applies('explainEvent') ? undefined : pickEvent}
    >
      {#snippet controls()}<CompareModels />{/snippet}
      <Handle movable={cutHandle(scoreAxis(train, raw))} />
    </ScoresFigure>{/if}
  <Metrics {model} {rivals} />
  <Confusion table={performance.cuts} />
</Grid>

<script lang="ts">
  import type { Performance } from '../../../src-main/contract/performance.ts';
  import Grid from '../../controls/Grid.svelte';
  import Handle from '../../marks/Handle.svelte';
  import { scoreAxis } from '../../plots/score-axis.ts';
  import ScoresFigure from '../../plots/ScoresFigure.svelte';
  import type { TrainedModel } from '../../session/models.svelte.ts';
  import CompareModels from './CompareModels.svelte';
  import Confusion from './Confusion.svelte';
  import { comparesModels, cutHandle, EVENT_NAMES, shownEvents } from './measured.ts';
  import Metrics from './Metrics.svelte';
  import OverlaidScores from './OverlaidScores.svelte';
  import RocFigure from './RocFigure.svelte';
  import { view } from './view.svelte.ts';

  const { model, performance }: { model: TrainedModel; performance: Performance } = $props();
  const { train } = $derived(model.result);
  const events = $derived(shownEvents());
  // Out-of-fold margins have a range of their own, so they are drawn against the score only.
  const raw = $derived(view.raw && events !== 'outOfFold');
</script>

<Grid rows="minmax(340px, 1fr) auto">
  <RocFigure {model} {performance} />
  {#if comparesModels()}<OverlaidScores />{:else}<ScoresFigure
      {train}
      unseen={events === 'train' ? null : performance}
      unseenName={EVENT_NAMES[events]}
      {raw}
      note={model.title}
    >
      {#snippet controls()}<CompareModels />{/snippet}
      <Handle movable={cutHandle(scoreAxis(train, raw))} />
    </ScoresFigure>{/if}
  <Metrics {model} />
  <Confusion table={performance.cuts} />
</Grid>

<script lang="ts">
  import type { ShapleySummary } from '../../../../src-main/contract/runs/shapley.ts';
  import { IN_REPORT } from '../../../controls/Interactive.svelte';
  import BarsFigure from '../../../plots/BarsFigure.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { diagnose } from '../../../session/diagnostics.ts';
  import { SIGNAL } from '../../../theme/colors.ts';
  import { formatCount, formatNumber } from '../../../theme/format.ts';
  import { EVENT_NAMES } from '../measured.ts';
  import StudyView from '../StudyView.svelte';
  import ShapleyDependence from './ShapleyDependence.svelte';
  import Swarm from './Swarm.svelte';

  const task = diagnose('shapley');

  function noteOf({ method, count, part, features: [first] }: ShapleySummary): string {
    const how = {
      exact: 'Exact',
      rescaled: 'Rescaled',
      estimated: `To about ± ${formatNumber(first.error, 1)}`,
    };
    return `${how[method]}, on ${formatCount(count)} ${EVENT_NAMES[part]} events drawn by weight`;
  }
</script>

{#snippet controls()}<CopyCommand {task} />{/snippet}

<StudyView {task} title="Shapley values" question="What moves each event's score?" {controls}>
  {#snippet children(summary)}
    {#if IN_REPORT}
      <BarsFigure
        title="Shapley values"
        note={noteOf(summary)}
        label="Mean size, in log-odds"
        bars={summary.features.map(({ name, size }) => ({ name, value: size, color: SIGNAL }))}
      />
    {:else}
      <Swarm {summary} note={noteOf(summary)} {controls} />
    {/if}
  {/snippet}
</StudyView>
{#if !IN_REPORT}
  <StudyView {task} title="Shapley dependence" question="What does one feature add, event by event?">
    {#snippet children(summary)}<ShapleyDependence {summary} />{/snippet}
  </StudyView>
{/if}

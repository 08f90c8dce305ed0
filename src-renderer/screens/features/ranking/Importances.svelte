<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('features.importances', { kind: 'permutation' });
</script>

<script lang="ts">
  import { models } from '../../../session/models.svelte.ts';
  import { metricOf } from '../../../session/target.ts';
  import type { Estimate } from '../../../../src-main/contract/performance.ts';
  import type { Importance } from '../../../../src-main/contract/runs/features/usefulness.ts';
  import Tabs from '../../../controls/Tabs.svelte';
  import BarsFigure from '../../../plots/BarsFigure.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { diagnose } from '../../../session/diagnostics.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { worseningTitle } from '../../../../src-main/contract/target.ts';
  import { SIGNAL, withOpacity } from '../../../theme/colors.ts';
  import { UNTICKED } from '../colors.ts';
  import HighlightStripes from '../HighlightStripes.svelte';
  import { selection } from '../workbench.svelte.ts';

  /** The ID of a run that trained a model. */
  const { model }: { model: string } = $props();
  // The Features step shows it too, where no `ModelView` says that the model is stale.
  const task = diagnose('importance', () => ({ model }), { ofModel: false });

  const lost = $derived(worseningTitle(metricOf(models.all.find(({ id }) => id === model))));
  const KINDS = $derived([
    { value: 'permutation', label: 'Permutation', axis: `${lost} when shuffled` },
    { value: 'groups', label: 'Correlated groups', axis: `${lost} when shuffled as one` },
    { value: 'gain', label: 'Gain', axis: 'Share of the gain of all splits' },
  ]);

  type Bar = Estimate & { name: string; color: string; features: string[] };

  function barsOf({ features, groups }: Importance): Bar[] {
    const row = (names: string[], estimate: Estimate): Bar => ({
      name: names.length > 1 ? `${names[0]} +${names.length - 1}` : names[0],
      color: withOpacity(names.some(selection.isTicked) ? SIGNAL : UNTICKED, 0.7),
      features: names,
      ...estimate,
    });
    const place = (name: string): number => features.findIndex((feature) => feature.name === name);
    const grouped = look.kind === 'groups' ? groups : [];
    return [
      ...grouped.map((group) =>
        row(
          group.features.toSorted((a, b) => place(a) - place(b)),
          group.permutation,
        ),
      ),
      ...features
        .filter(({ name }) => !grouped.some((group) => group.features.includes(name)))
        .map(({ name, gain, permutation }) => row([name], (look.kind === 'gain' && gain) || permutation)),
    ].sort((a, b) => b.value - a.value);
  }
</script>

<TaskView
  {task}
  title="Which features does the model rely on?"
  hint="The model is refitted three times, and each feature is shuffled among the training events that a refit left out."
  action="Measure importances"
>
  {#snippet children(importance)}
    {const kinds = $derived(KINDS.filter(({ value }) => value !== 'gain' || importance.features[0].gain))}
    {const { axis, value: kind } = $derived(kinds.find(({ value }) => value === look.kind) ?? kinds[0])}
    {const bars = $derived(barsOf(importance))}
    <BarsFigure
      title="Importances"
      label={axis}
      {bars}
      onpick={(at, event) => selection.highlight(bars[at].features, event)}
    >
      <HighlightStripes
        names={bars.map(({ features }) => features.find(selection.isHighlighted) ?? features[0])}
        along="y"
      />
      {#snippet controls()}<Tabs
          segmented
          label="Importance"
          bind:value={() => kind, (chosen) => (look.kind = chosen)}
          options={kinds}
        /><CopyCommand {task} />{/snippet}
    </BarsFigure>
  {/snippet}
</TaskView>

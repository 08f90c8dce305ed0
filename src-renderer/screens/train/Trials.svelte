<script lang="ts">
  import type { Run } from '../../../src-main/contract/runs/index.ts';
  import { bestTrial, rankedTrials, type Trial } from '../../../src-main/contract/runs/tune.ts';
  import type { Method } from '../../../src-main/contract/settings.ts';
  import Badge from '../../controls/Badge.svelte';
  import Button from '../../controls/Button.svelte';
  import Grid from '../../controls/Grid.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Table from '../../controls/Table.svelte';
  import type { Column } from '../../controls/types.ts';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { call } from '../../session/client.ts';
  import { findMetric, models } from '../../session/models.svelte.ts';
  import { SERIES } from '../../theme/colors.ts';
  import { formatFigure } from '../../theme/format.ts';
  import { bestSoFar } from './trial-cells.ts';
  import TrialMap from './TrialMap.svelte';
  import { view } from './view.svelte.ts';

  interface Props {
    learner: Method;
    run: Run<'tune'>;
    trials: Trial[];
    /** The height of the plots, in CSS. */
    height?: string;
  }

  const { learner, run, trials, height = 'max(300px, 46vh)' }: Props = $props();

  const metric = $derived(findMetric(run.options.metric)?.title ?? run.options.metric);
  const best = $derived(bestTrial(trials));
  const searched = $derived(
    Object.keys(trials[0].settings).map((name) => ({ name, label: learner.settings[name]?.label ?? name })),
  );

  const curves: Curve[] = $derived.by(() => {
    const points = trials.map(({ score, dropped }, index) => ({ x: index + 1, y: score, dropped }));
    const records = bestSoFar(trials).map((y, index) => ({ x: index + 1, y }));
    return [
      { label: 'Best so far', color: SERIES[1], mark: 'line', points: records },
      { label: 'Trial', color: SERIES[0], mark: 'point', points: points.filter(({ dropped }) => !dropped) },
      {
        label: 'Dropped early',
        color: SERIES[4],
        mark: 'ring',
        points: points.filter(({ dropped }) => dropped),
      },
    ];
  });

  const settingColumns: Column<Trial>[] = $derived(
    searched.map(({ name, label }) => ({
      title: label,
      value: ({ settings: { [name]: value } }) => (typeof value === 'number' ? value : String(value)),
      align: 'right',
      width: 88,
      grow: true,
    })),
  );

  async function adopt(): Promise<void> {
    models.focus(await call('adoptTuning', { id: run.id }));
    view.tab = 'models';
  }
</script>

{#snippet status(trial: Trial)}
  <span class="number">{trials.indexOf(trial) + 1}</span>
  {#if trial === best}<Badge tone="good">best</Badge>{:else if trial.dropped}<Badge>dropped</Badge>{/if}
{/snippet}

<Grid rows={height} fixed>
  <CurvesFigure title="Search" {curves} x={{ label: 'Trial', integer: true }} y={{ label: metric }} />
  <TrialMap {trials} {searched} {metric} />
</Grid>
<Panel title="Trials" note="Means over {run.options.folds} folds of the training events" flush grow>
  {#snippet actions()}
    <Button kind="primary" small disabled={!best || run.state === 'running'} onclick={adopt}>
      Train with the best
    </Button>
  {/snippet}
  <Table
    label="Trials"
    rows={rankedTrials(trials)}
    key={(trial) => trial}
    dimmed={({ dropped }) => dropped}
    columns={[
      { title: 'Trial', value: (trial) => trials.indexOf(trial), cell: status, width: 104 },
      {
        title: metric,
        value: ({ score }) => score,
        format: (score) => formatFigure(score),
        align: 'right',
      },
      ...settingColumns,
    ]}
  />
</Panel>

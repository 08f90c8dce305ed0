<script lang="ts">
  import { innerHeight } from 'svelte/reactivity/window';
  import {
    beatsProbes,
    MEASURE_TITLES,
    MEASURES,
    rankingSettings,
    rankingSettingsOf,
  } from '../../../../src-main/contract/runs/features/ranking.ts';
  import NumberField from '../../../controls/NumberField.svelte';
  import Select from '../../../controls/Select.svelte';
  import Slider from '../../../controls/Slider.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import type { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import Untick from '../Untick.svelte';
  import { setSetting } from '../workbench.svelte.ts';
  import RankingPlot from './RankingPlot.svelte';
  import RankingTable from './RankingTable.svelte';

  const { task }: { task: Task<'rank'> } = $props();
  const settings = $derived(rankingSettingsOf(session.analysis));
  let sigmas = $derived(settings.sigmas);
  const failing = $derived(task.result?.features.filter((feature) => !beatsProbes(feature, sigmas)) ?? []);
</script>

<div class="row wrap">
  <Select
    label="Measure"
    value={settings.measure}
    options={MEASURES.map((value) => ({ value, label: MEASURE_TITLES[value] }))}
    onchange={(measure) => setSetting('probes', 'measure', measure)}
  />
  <span class="muted">Bootstraps</span>
  <NumberField
    label="Bootstraps"
    integer
    width={56}
    min={rankingSettings.bootstraps.min}
    max={rankingSettings.bootstraps.max}
    value={settings.bootstraps}
    oncommit={(count) => setSetting('probes', 'bootstraps', count)}
  />
  <Slider
    label="Keep line"
    value={settings.sigmas}
    min={0}
    max={10}
    step={0.5}
    format={(value) => `${value}σ`}
    oninput={(value) => (sigmas = value)}
    onchange={(value) => setSetting('probes', 'sigmas', value)}
  />
  <span class="grow"></span>
  <Untick names={failing.map(({ name }) => name)}>
    {#snippet children(count)}Untick {task.result ? `the ${count}` : 'those'} below it{/snippet}
  </Untick>
  <CopyCommand {task} />
</div>
<TaskView
  {task}
  title="Rank the features"
  hint="Each is scored alone, against shuffled copies of itself."
  action="Rank"
>
  {#snippet children(ranking)}
    <RankingPlot {ranking} {sigmas} height={Math.max(Math.round((innerHeight.current ?? 0) / 4), 180)} />
    <RankingTable {ranking} {sigmas} />
  {/snippet}
</TaskView>

<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { chosenFeatures } from '../../../src-main/contract/analysis.ts';
  import Button from '../../controls/Button.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { overview } from '../../session/data.ts';
  import { findLearner, models } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { Task } from '../../session/task.svelte.ts';
  import AutoView, { startAuto } from './AutoView.svelte';
  import FlatSettings from './FlatSettings.svelte';
  import LearnerChoice from './LearnerChoice.svelte';
  import LearnerSettings from './LearnerSettings.svelte';
  import ModelsView from './ModelsView.svelte';
  import RoutingSettings from './routing/RoutingSettings.svelte';
  import SearchForm from './SearchForm.svelte';
  import TrainAllDialog from './TrainAllDialog.svelte';
  import TuningView from './TuningView.svelte';
  import { view } from './view.svelte.ts';

  let asksToTrainAll = $state(false);

  const learner = $derived(findLearner(session.analysis.learner));
  const training = new Task('train', () => ({ learner: session.analysis.learner }));
  const estimates = new Query(
    'trainingEstimates',
    () => {
      const train = overview.latest?.train;
      const features = chosenFeatures(session.analysis).length;
      return train ? { rows: train.signal.rows + train.background.rows, features } : null;
    },
    () => session.analysis.settings,
  );

  async function train(): Promise<void> {
    view.tab = 'models';
    await training.start();
    if (training.startedId) models.focus({ id: training.startedId });
  }
</script>

<Screen title="Train" tab={view.tab}>
  {#snippet tabs()}
    <Tabs
      label="View"
      bind:value={view.tab}
      options={[
        { value: 'models', label: 'Models' },
        { value: 'tuning', label: 'Tuning' },
        { value: 'auto', label: 'Automatic' },
      ]}
    />
  {/snippet}
  {#snippet actions()}
    <CopyCommand task={training} />
    <Button
      icon={Sparkles}
      title="Construct and select features, try many models, and blend the best"
      disabled={session.auto.running}
      onclick={startAuto}
    >
      Auto
    </Button>
    <Button onclick={() => (asksToTrainAll = true)}>Train all…</Button>
    <Button kind="primary" icon={Play} onclick={train}>Train</Button>
  {/snippet}
  {#snippet sidebar()}
    <LearnerChoice estimate={estimates.value?.find(({ learner }) => learner === session.analysis.learner)} />
    <!-- Once it is in use it decides what Train does, and so stands in sight. -->
    {#if session.analysis.flat}<FlatSettings />{/if}
    <RoutingSettings>
      {#if learner}
        {#if view.tab === 'tuning'}<SearchForm {learner} />{:else}<LearnerSettings {learner} />{/if}
      {/if}
    </RoutingSettings>
    {#if !session.analysis.flat && !session.analysis.target}<FlatSettings />{/if}
  {/snippet}
  {#if view.tab === 'models'}
    <ModelsView {training} ontrain={train} />
  {:else if view.tab === 'auto'}
    <AutoView />
  {:else if learner}
    <TuningView {learner} />
  {/if}
</Screen>

{#if asksToTrainAll && estimates.latest}
  <TrainAllDialog estimates={estimates.latest} onclose={() => (asksToTrainAll = false)} />
{/if}

<script lang="ts">
  import { givenSettings, hasTrials } from '../../../../src-main/contract/runs/features/selection.ts';
  import Button from '../../../controls/Button.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import SettingsForm from '../../../controls/SettingsForm.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import RunElsewhere from '../../../session/RunElsewhere.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import {
    changeSettings,
    selectAmongTicked,
    selection,
    selectorOptions,
    views,
  } from '../workbench.svelte.ts';
  import { selectors } from './catalogue.ts';
  import Outcome from './Outcome.svelte';
  import SelectorPlot from './SelectorPlot.svelte';

  const task = new Task('select', () => selectorOptions(views.selector), {
    standsIn: ({ selector }) => selector === views.selector,
  });
  const method = $derived(selectors.value?.find(({ name }) => name === views.selector));
  const all = $derived(session.analysis.features.length);
  const candidates = $derived(all - (task.options?.without?.length ?? 0));
  let adjusting = $state(false);
</script>

{#if selectors.value && method}
  <div class="row wrap">
    <Tabs
      segmented
      label="Selector"
      bind:value={views.selector}
      options={selectors.value.map(({ name, title }) => ({ value: name, label: title }))}
    />
    <span class="grow"></span>
    {#if candidates < all}
      <span class="hint">Among {candidates} features</span>
      <Button kind="quiet" small onclick={() => (views.without = [])}>Use all {all}</Button>
    {:else if selection.ticked.length > 0 && selection.ticked.length < all}
      <Button kind="quiet" small onclick={selectAmongTicked}>
        Use only the {selection.ticked.length} ticked
      </Button>
    {/if}
    <Button pressed={adjusting} onclick={() => (adjusting = !adjusting)}>Settings</Button>
    <CopyCommand {task} />
    {#if hasTrials(method)}<RunElsewhere {task} />{/if}
  </div>
  <div class="columns grow">
    <TaskView {task} title={method.title} hint={method.summary} action="Run {method.title}">
      {#snippet live(plots)}<SelectorPlot plot={plots[plots.length - 1]} />{/snippet}
      {#snippet children(result)}
        <Outcome {result} title={method.title} />
        <SelectorPlot plot={result.plot} pairs={result.pairs} />
      {/snippet}
    </TaskView>
    {#if adjusting}
      <div class="settings">
        <Panel title="Settings">
          <SettingsForm
            declarations={method.settings}
            values={givenSettings(session.analysis, method.name)}
            onchange={(update) => changeSettings(method.name, update)}
          />
        </Panel>
      </div>
    {/if}
  </div>
{/if}

<style>
  .columns {
    display: flex;
    gap: 12px;
  }

  .settings {
    flex: 0 0 264px;
    overflow: auto;
  }
</style>

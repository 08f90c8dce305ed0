<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { hasPhysicalYields } from '../../../src-main/contract/evaluation.ts';
  import Button from '../../controls/Button.svelte';
  import Grid from '../../controls/Grid.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import { openFindings } from '../../session/cut.svelte.ts';
  import { applies } from '../../session/diagnostics.ts';
  import { models } from '../../session/models.svelte.ts';
  import ModelView from '../../session/ModelView.svelte';
  import { navigation } from '../../session/navigation.svelte.ts';
  import NoModel from '../../session/NoModel.svelte';
  import { Query } from '../../session/query.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import Confusion from './Confusion.svelte';
  import CutSettings from './CutSettings.svelte';
  import FitSettings from './fit/FitSettings.svelte';
  import FitView from './fit/FitView.svelte';
  import InsideView from './inside/InsideView.svelte';
  import { performanceOf, trainingTable } from './measured.ts';
  import ModelList from './ModelList.svelte';
  import OutOfFoldPrompt from './OutOfFoldPrompt.svelte';
  import Overview from './Overview.svelte';
  import CountedCuts from './points/CountedCuts.svelte';
  import PointSettings from './points/PointSettings.svelte';
  import WindowFigure from './points/WindowFigure.svelte';
  import WindowSettings from './points/WindowSettings.svelte';
  import ReviewView from './ReviewView.svelte';
  import CategoriesView from './routing/CategoriesView.svelte';
  import ScanView from './routing/ScanView.svelte';
  import EventDialog from './shapley/EventDialog.svelte';
  import { explaining } from './shapley/explaining.svelte.ts';
  import ValidationView from './ValidationView.svelte';
  import VariablesView from './VariablesView.svelte';
  import { view } from './view.svelte.ts';
  import YieldSettings from './YieldSettings.svelte';

  const model = $derived(models.focused);
  const performance = $derived(model && performanceOf(model));
  const findings = $derived(openFindings());
  const hasFit = $derived(view.tab === 'fit' || hasPhysicalYields(session.analysis));
  const fit = new Query(
    'binnedFit',
    () => (model && view.tab === 'fit' ? { id: model.id } : null),
    () => session.analysis,
  );

  // Another model may lack the tab that was open.
  $effect(() => {
    if ((view.tab === 'categories' || view.tab === 'scan') && model && !applies(view.tab))
      view.tab = 'overview';
  });
</script>

{#snippet tabs()}
  <Tabs
    label="View"
    bind:value={view.tab}
    options={[
      { value: 'overview', label: 'Overview' },
      { value: 'cut', label: 'Cut' },
      ...(hasFit ? [{ value: 'fit', label: 'Fit' } as const] : []),
      ...(applies('categories') ? [{ value: 'categories', label: 'Categories' } as const] : []),
      ...(applies('scan') ? [{ value: 'scan', label: 'Scan' } as const] : []),
      { value: 'validation', label: 'Validation' },
      { value: 'variables', label: 'Variables' },
      { value: 'inside', label: 'Inside the model' },
      { value: 'review', label: findings > 0 ? `Review (${findings})` : 'Review' },
    ]}
  />
{/snippet}

{#snippet actions()}
  <Button kind="primary" onclick={() => (navigation.step = 'export')}>
    Export it <ArrowRight size={14} />
  </Button>
{/snippet}

{#snippet sidebar()}
  <ModelList />
  {#if model}
    {#if view.tab === 'fit'}<FitSettings {model} query={fit} />{:else}<CutSettings />{/if}
    {#if view.tab === 'cut' || view.tab === 'fit'}<YieldSettings
        table={trainingTable(model)}
      /><WindowSettings />{/if}
    {#if view.tab === 'cut'}<PointSettings />{/if}
  {/if}
{/snippet}

{#if model}
  <Screen title="Evaluate" {tabs} {actions} {sidebar}>
    <ModelView {model}>
      {#if model.result.retrained}
        <p class="hint">
          This model has been trained on every event. Its performance here is the earlier estimate, made while
          the test events were held out.
        </p>
      {/if}
      {#if model.result.scoredAt && view.tab !== 'scan'}
        <p class="hint">
          Every event is scored at {model.result.scoredAt.name} = {model.result.scoredAt.value}, whichever
          signal it belongs to.
        </p>
      {/if}
      {#if view.tab === 'categories' && applies('categories')}
        <CategoriesView />
      {:else if view.tab === 'scan' && applies('scan')}
        <ScanView {model} />
      {:else if view.tab === 'validation'}
        <ValidationView {model} />
      {:else if view.tab === 'variables'}
        <VariablesView {model} fills />
      {:else if view.tab === 'inside'}
        <InsideView {model} />
      {:else if view.tab === 'review'}
        <ReviewView />
      {:else if view.tab === 'fit'}
        <FitView {model} query={fit} />
      {:else if !performance}
        <OutOfFoldPrompt {model} />
      {:else if view.tab === 'cut'}
        {const { window } = $derived(session.analysis.evaluation)}
        {#if typeof window === 'object'}<Grid rows="240px"><WindowFigure marked={window} /></Grid>{/if}
        <CountedCuts {performance}>{#snippet children(table)}<Confusion {table} />{/snippet}</CountedCuts>
      {:else}
        <Overview {model} {performance} />
      {/if}
    </ModelView>
    {#if explaining.event}<EventDialog {model} />{/if}
  </Screen>
{:else}
  <Screen title="Evaluate"><NoModel /></Screen>
{/if}

<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { methodOf } from '../../../src-main/contract/data/twins.ts';
  import Button from '../../controls/Button.svelte';
  import EmptyState from '../../controls/EmptyState.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import type { Option } from '../../controls/types.ts';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { dataFindings, overview } from '../../session/data.ts';
  import { navigation } from '../../session/navigation.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import QueryError from '../../session/QueryError.svelte';
  import Banners from './Banners.svelte';
  import ColumnsTab from './columns/ColumnsTab.svelte';
  import CutFlowTab from './cuts/CutFlowTab.svelte';
  import Cuts from './cuts/Cuts.svelte';
  import FindingsTab from './FindingsTab.svelte';
  import Formulas from './formulas/Formulas.svelte';
  import HistogramsTab from './histograms/HistogramsTab.svelte';
  import MassTab from './mass/MassTab.svelte';
  import PairsTab from './pairs/PairsTab.svelte';
  import PlaneTab from './pairs/PlaneTab.svelte';
  import ReweightingTab from './reweighting/ReweightingTab.svelte';
  import RowsTab from './rows/RowsTab.svelte';
  import LabelDialog from './samples/LabelDialog.svelte';
  import Samples from './samples/Samples.svelte';
  import Split from './samples/Split.svelte';
  import SaveEvents from './SaveEvents.svelte';
  import TargetDialog from './samples/TargetDialog.svelte';
  import Variations from './variations/Variations.svelte';
  import { type Tab, view } from './view.svelte.ts';

  const SHOW_EVENTS: Tab[] = ['histograms', 'plane', 'pairs', 'rows'];
  const noEvents = $derived(overview.latest?.samples.every(({ selected }) => selected.rows === 0));
  const cutFlow = new Query('cutFlow', () =>
    session.analysis.cuts.length > 0 || view.tab === 'cutFlow' ? {} : null,
  );
  const findings = $derived(dataFindings.latest?.filter(({ handled }) => !handled).length ?? 0);
  const { reweighting } = $derived(session.analysis);
  const hasMass = $derived(methodOf(session.analysis) !== null || view.tab === 'mass');
  const options: Option<Tab>[] = $derived([
    { value: 'histograms', label: 'Histograms' },
    { value: 'plane', label: '2D' },
    { value: 'pairs', label: 'Pairs' },
    { value: 'columns', label: 'Columns' },
    { value: 'rows', label: 'Rows' },
    { value: 'cutFlow', label: 'Cut flow' },
    ...(hasMass ? [{ value: 'mass', label: 'Mass' } as const] : []),
    ...(reweighting ? [{ value: 'reweighting', label: 'Reweighting' } as const] : []),
    { value: 'findings', label: findings > 0 ? `Findings (${findings})` : 'Findings' },
  ]);

  $effect(() => {
    if (reweighting && navigation.toReweighting)
      [view.tab, navigation.toReweighting] = ['reweighting', false];
    else if (!reweighting && view.tab === 'reweighting') view.tab = 'histograms';
  });
</script>

<Screen title="Data" tab={view.tab}>
  {#snippet tabs()}<Tabs label="View" {options} bind:value={view.tab} />{/snippet}
  {#snippet actions()}
    <CopyCommand task={{ kind: 'inspect', options: {} }} />
    <SaveEvents />
    <Button kind="primary" onclick={() => (navigation.step = 'features')}>
      Rank features <ArrowRight size={14} />
    </Button>
  {/snippet}
  {#snippet sidebar()}
    <Samples />
    <Cuts flow={cutFlow.value} />
    <Formulas />
    <Variations />
    <Split />
  {/snippet}

  <Banners />
  <QueryError query={overview} />
  {#if view.tab === 'reweighting'}
    {#if reweighting}<ReweightingTab {reweighting} />{/if}
  {:else if view.tab === 'mass'}
    <MassTab />
  {:else if overview.latest}
    {#if noEvents && SHOW_EVENTS.includes(view.tab)}
      <EmptyState title="No event passes the cuts" hint="Loosen a cut, or turn one off.">
        <Button onclick={() => (view.tab = 'cutFlow')}>See where they are lost</Button>
      </EmptyState>
    {:else if view.tab === 'histograms'}
      <HistogramsTab />
    {:else if view.tab === 'plane'}
      <PlaneTab />
    {:else if view.tab === 'pairs'}
      <PairsTab />
    {:else if view.tab === 'columns'}
      <ColumnsTab />
    {:else if view.tab === 'rows'}
      <RowsTab />
    {:else if view.tab === 'cutFlow'}
      <CutFlowTab query={cutFlow} />
    {:else}
      <FindingsTab />
    {/if}
  {/if}
</Screen>

{#if view.targeting}<TargetDialog onclose={() => (view.targeting = false)} />{/if}
{#if view.labelling}<LabelDialog {...view.labelling} onclose={() => (view.labelling = null)} />{/if}

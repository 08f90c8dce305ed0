<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { regresses, todaysMetric } from '../../session/target.ts';
  import type { Selection } from '../../../src-main/contract/runs/features/selection.ts';
  import { hasClasses } from '../../../src-main/contract/runs/features/structure.ts';
  import Button from '../../controls/Button.svelte';
  import EmptyState from '../../controls/EmptyState.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Tabs from '../../controls/Tabs.svelte';
  import type { Option } from '../../controls/types.ts';
  import { call, editsSettled } from '../../session/client.ts';
  import { navigation } from '../../session/navigation.svelte.ts';
  import { startRun } from '../../session/runs.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { Task } from '../../session/task.svelte.ts';
  import CompareView from './selectors/CompareView.svelte';
  import ConstructView from './construct/ConstructView.svelte';
  import ImportanceView from './ranking/ImportanceView.svelte';
  import PairsView from './ranking/PairsView.svelte';
  import PruningView from './ranking/PruningView.svelte';
  import RankingView from './ranking/RankingView.svelte';
  import SelectorsView from './selectors/SelectorsView.svelte';
  import Chosen from './sidebar/Chosen.svelte';
  import Highlighted from './sidebar/Highlighted.svelte';
  import ComponentsView from './structure/ComponentsView.svelte';
  import MatrixView from './structure/MatrixView.svelte';
  import NetworkView from './structure/NetworkView.svelte';
  import { selectAmongTicked, selection, selectorOptions, type View, views } from './workbench.svelte.ts';

  const VIEWS: Option<View>[] = [
    { value: 'ranking', label: 'Ranking' },
    { value: 'construct', label: 'Construct' },
    { value: 'pruning', label: 'Pruning' },
    { value: 'pairs', label: 'Pairs' },
    { value: 'matrix', label: 'Correlations' },
    { value: 'components', label: 'PCA' },
    { value: 'network', label: 'Network' },
    { value: 'selectors', label: 'Selectors' },
    { value: 'compare', label: 'Compare' },
    { value: 'importance', label: 'Importance' },
  ];
  const NEED_NO_CLASSES: View[] = ['matrix', 'components', 'network'];

  const hasFeatures = $derived(session.analysis.features.length > 0);
  const hasChosen = $derived(session.analysis.chosen !== null);
  const rankable = $derived(hasFeatures && hasClasses(session.analysis));
  const rank = new Task('rank', () => (rankable ? {} : null), { auto: true });
  const auto = new Task('select', () => (rankable ? selectorOptions('auto') : null));

  /** The Selectors view shows its progress and any failure. */
  async function selectAutomatically(): Promise<void> {
    Object.assign(views, { current: 'selectors', selector: 'auto' });
    await editsSettled();
    selectAmongTicked();
    const { id } = await startRun('select', selectorOptions('auto'));
    const result = (await call('runResult', { id }).catch(() => null)) as Selection | null;
    if (!result || session.runs.find((run) => run.id === id)?.stale) return;
    if (selection.ticked.length === 0) await selection.tickOnly(result.selected);
    else await selection.setTicked(selection.tickedBut(result.selected), false);
  }
</script>

<Screen title="Features" tab={views.current}>
  {#snippet tabs()}<Tabs
      label="View"
      bind:value={views.current}
      options={VIEWS.filter(({ value }) => value !== 'construct' || !regresses() || views.current === value)}
    />{/snippet}
  {#snippet actions()}
    <Button
      kind={hasChosen ? 'plain' : 'primary'}
      icon={Sparkles}
      title="Prune, rank and eliminate the ticked features, down to the smallest set that does not significantly worsen the {todaysMetric()
        .title}"
      disabled={!auto.ready || auto.running}
      onclick={selectAutomatically}
    >
      Select for me
    </Button>
    <Button
      kind={hasChosen ? 'primary' : 'plain'}
      disabled={selection.ticked.length === 0}
      onclick={() => (navigation.step = 'train')}
    >
      Go on to train <ArrowRight size={14} />
    </Button>
  {/snippet}
  {#snippet sidebar()}
    <Chosen ranking={rank.result} />
    <Highlighted ranking={rank.result} />
  {/snippet}

  {#if views.current === 'construct' && regresses()}
    <EmptyState
      title="Formulas are constructed only for classes"
      hint="For a regression, write your own in the Data step."
    />
  {:else if views.current === 'construct' && hasClasses(session.analysis)}
    <!-- It needs no features, as lists may give it all. -->
    <ConstructView />
  {:else if !hasFeatures || (!rankable && !NEED_NO_CLASSES.includes(views.current))}
    <EmptyState
      title={hasFeatures ? 'This view needs signal and background' : 'There are no features yet'}
      hint={hasFeatures
        ? 'Give the samples their roles, or choose a label column.'
        : 'Give some columns the role of feature.'}
    >
      <Button kind="primary" onclick={() => (navigation.step = 'data')}>Go to Data</Button>
    </EmptyState>
  {:else if views.current === 'ranking'}
    <RankingView task={rank} />
  {:else if views.current === 'pruning'}
    <PruningView />
  {:else if views.current === 'pairs'}
    <PairsView />
  {:else if views.current === 'matrix'}
    <MatrixView />
  {:else if views.current === 'components'}
    <ComponentsView />
  {:else if views.current === 'network'}
    <NetworkView ranking={rank.result} />
  {:else if views.current === 'selectors'}
    <SelectorsView />
  {:else if views.current === 'compare'}
    <CompareView />
  {:else}
    <ImportanceView />
  {/if}
</Screen>

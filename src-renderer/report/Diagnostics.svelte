<script lang="ts">
  import Grid from '../controls/Grid.svelte';
  import CountedCuts from '../screens/evaluate/points/CountedCuts.svelte';
  import InsideView from '../screens/evaluate/inside/InsideView.svelte';
  import Overview from '../screens/evaluate/Overview.svelte';
  import { reviewSections } from '../screens/evaluate/review/index.ts';
  import CategoriesView from '../screens/evaluate/routing/CategoriesView.svelte';
  import ScanView from '../screens/evaluate/routing/ScanView.svelte';
  import ValidationView from '../screens/evaluate/ValidationView.svelte';
  import VariablesView from '../screens/evaluate/VariablesView.svelte';
  import { applies } from '../session/diagnostics.ts';
  import type { TrainedModel } from '../session/models.svelte.ts';
  import Chapter from './Chapter.svelte';

  const { model }: { model: TrainedModel } = $props();
  const performance = $derived(model.result.test ?? model.result.train);
</script>

<Chapter title="Performance"><Overview {model} {performance} /></Chapter>
<Chapter title="The cut"><CountedCuts {performance} /></Chapter>
{#if applies('categories')}<Chapter title="Categories"><CategoriesView /></Chapter>{/if}
{#if applies('scan')}<Chapter title="Mass scan"><ScanView {model} /></Chapter>{/if}
<Chapter title="Validation"><ValidationView {model} /></Chapter>
<Chapter title="Variables"><VariablesView {model} /></Chapter>
{#each reviewSections as { diagnostic, title, View } (diagnostic)}
  {#if applies(diagnostic)}
    <Chapter {title}><Grid rows="minmax(360px, auto)"><View /></Grid></Chapter>
  {/if}
{/each}
<Chapter title="Inside the model"><InsideView {model} /></Chapter>

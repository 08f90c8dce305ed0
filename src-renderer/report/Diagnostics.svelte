<script lang="ts">
  import Grid from '../controls/Grid.svelte';
  import CountedCuts from '../screens/evaluate/points/CountedCuts.svelte';
  import ClassesView from '../screens/evaluate/classes/ClassesView.svelte';
  import InsideView from '../screens/evaluate/inside/InsideView.svelte';
  import Overview from '../screens/evaluate/Overview.svelte';
  import RegressionView from '../screens/evaluate/regression/RegressionView.svelte';
  import ResponseView from '../screens/evaluate/regression/ResponseView.svelte';
  import { reviewSections } from '../screens/evaluate/review/index.ts';
  import CategoriesView from '../screens/evaluate/routing/CategoriesView.svelte';
  import ScanView from '../screens/evaluate/routing/ScanView.svelte';
  import ValidationView from '../screens/evaluate/ValidationView.svelte';
  import VariablesView from '../screens/evaluate/VariablesView.svelte';
  import { applies } from '../session/diagnostics.ts';
  import { type AnyModel, isClassifier, isRegressor } from '../session/models.svelte.ts';
  import { headline } from '../../src-main/statistics/comparison.ts';
  import Chapter from './Chapter.svelte';

  const { model }: { model: AnyModel } = $props();
</script>

{#if isRegressor(model)}
  <Chapter title="Performance"><RegressionView {model} performance={headline(model.result)} /></Chapter>
  <Chapter title="Response and resolution"><ResponseView {model} /></Chapter>
{:else if isClassifier(model)}
  {const performance = $derived(headline(model.result))}
  {const { discriminant } = $derived(model.result)}
  {#if discriminant && performance.classes}<Chapter title="Classes">
      <ClassesView {model} classes={performance.classes} />
    </Chapter>{/if}
  <Chapter title={discriminant ? 'The discriminant' : 'Performance'}>
    <Overview {model} {performance} />
  </Chapter>
  <Chapter title="The cut"><CountedCuts {performance} /></Chapter>
{/if}
{#if applies('categories')}<Chapter title="Categories"><CategoriesView /></Chapter>{/if}
{#if applies('scan') && isClassifier(model)}<Chapter title="Mass scan"><ScanView {model} /></Chapter>{/if}
<Chapter title="Validation"><ValidationView {model} /></Chapter>
<Chapter title="Variables"><VariablesView {model} /></Chapter>
{#each reviewSections as { diagnostic, title, View } (diagnostic)}
  {#if applies(diagnostic)}
    <Chapter {title}><Grid rows="minmax(360px, auto)"><View /></Grid></Chapter>
  {/if}
{/each}
{#if applies('treeView') || model.result.members}<Chapter title="Inside the model">
    <InsideView {model} />
  </Chapter>{/if}

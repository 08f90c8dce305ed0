<script lang="ts">
  import Grid from '../controls/Grid.svelte';
  import CutView from '../screens/evaluate/CutView.svelte';
  import InsideView from '../screens/evaluate/inside/InsideView.svelte';
  import Mismodelling from '../screens/evaluate/Mismodelling.svelte';
  import Overview from '../screens/evaluate/Overview.svelte';
  import Sculpting from '../screens/evaluate/Sculpting.svelte';
  import ValidationView from '../screens/evaluate/ValidationView.svelte';
  import VariablesView from '../screens/evaluate/VariablesView.svelte';
  import { applies } from '../session/diagnostics.ts';
  import type { TrainedModel } from '../session/models.svelte.ts';
  import Chapter from './Chapter.svelte';

  const { model }: { model: TrainedModel } = $props();
  const performance = $derived(model.result.test ?? model.result.train);
</script>

<Chapter title="Performance"><Overview {model} {performance} /></Chapter>
<Chapter title="The cut"><CutView {performance} /></Chapter>
<Chapter title="Validation"><ValidationView {model} /></Chapter>
<Chapter title="Variables"><VariablesView {model} /></Chapter>
{#if applies('sculpting')}
  <Chapter title="Sculpting"><Grid rows="minmax(360px, auto)"><Sculpting /></Grid></Chapter>
{/if}
{#if applies('mismodelling')}
  <Chapter title="Data against simulation"><Grid rows="minmax(360px, auto)"><Mismodelling /></Grid></Chapter>
{/if}
<Chapter title="Inside the model"><InsideView {model} /></Chapter>

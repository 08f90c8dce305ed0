<script lang="ts">
  import Grid from '../../controls/Grid.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { applies } from '../../session/diagnostics.ts';
  import ReviewList from '../../session/ReviewList.svelte';
  import Mismodelling from './Mismodelling.svelte';
  import Sculpting from './Sculpting.svelte';

  const hasSpectators = $derived(applies('sculpting'));
  const hasData = $derived(applies('mismodelling'));
</script>

<Panel title="Findings" note="What a referee would ask">
  <ReviewList />
  <ul class="hint">
    {#if !hasSpectators}<li>
        To check for sculpting, make a column such as a mass a spectator on the Data step.
      </li>{/if}
    {#if !hasData}<li>To check for mismodelling, add a sample of unlabelled data on the Data step.</li>{/if}
  </ul>
</Panel>
{#if hasSpectators}<Grid rows="minmax(360px, auto)"><Sculpting /></Grid>{/if}
{#if hasData}<Grid rows="minmax(360px, auto)"><Mismodelling /></Grid>{/if}

<style>
  ul {
    display: grid;
    gap: 4px;
    padding: 0;
    list-style: none;
  }
</style>

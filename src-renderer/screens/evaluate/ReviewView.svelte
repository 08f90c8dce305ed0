<script lang="ts">
  import Grid from '../../controls/Grid.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { applies } from '../../session/diagnostics.ts';
  import ReviewList from '../../session/ReviewList.svelte';
  import { models } from '../../session/models.svelte.ts';
  import { reviewSections } from './review/index.ts';
</script>

<Panel title="Findings" note="What a referee would ask">
  <ReviewList />
  <ul class="hint">
    {#each reviewSections as { diagnostic, hint } (diagnostic)}
      {#if hint && models.classifier && !applies(diagnostic)}<li>{hint}</li>{/if}
    {/each}
  </ul>
</Panel>
{#each reviewSections as { diagnostic, View } (diagnostic)}
  {#if applies(diagnostic)}<Grid rows="minmax(360px, auto)"><View /></Grid>{/if}
{/each}

<style>
  ul {
    display: grid;
    gap: 4px;
    padding: 0;
    list-style: none;
  }
</style>

<script lang="ts">
  import Screen from '../../controls/Screen.svelte';
  import { models } from '../../session/models.svelte.ts';
  import ApplyModel from './ApplyModel.svelte';
  import Formats from './Formats.svelte';
  import ResultsFile from './ResultsFile.svelte';
  import SaveModel from './SaveModel.svelte';
  import WriteReport from './WriteReport.svelte';
</script>

<Screen title="Export">
  <div class="columns">
    <div class="stack">
      <SaveModel />
      {#if models.focused}
        <WriteReport model={models.focused} />
        <ResultsFile model={models.focused} />
      {/if}
    </div>
    <div class="stack">
      {#if models.focused}<Formats model={models.focused} />{/if}
      <ApplyModel />
    </div>
  </div>
</Screen>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: start;
    gap: 12px;
    max-width: 1280px;
  }
</style>

<script lang="ts">
  import Screen from '../../controls/Screen.svelte';
  import { models } from '../../session/models.svelte.ts';
  import ApplyModel from './ApplyModel.svelte';
  import SaveModel from './SaveModel.svelte';
  import WriteReport from './WriteReport.svelte';
</script>

<Screen title="Export">
  <div class="columns">
    <div class="stack">
      <SaveModel />{#if models.focused}<WriteReport model={models.focused} />{/if}
    </div>
    <ApplyModel />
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

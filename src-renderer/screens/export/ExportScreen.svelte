<script lang="ts">
  import Screen from '../../controls/Screen.svelte';
  import ApplyModel from './ApplyModel.svelte';
  import SaveModel from './SaveModel.svelte';
</script>

<Screen title="Export">
  <div>
    <SaveModel />
    <ApplyModel />
  </div>
</Screen>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: start;
    gap: 12px;
    max-width: 1280px;
  }
</style>

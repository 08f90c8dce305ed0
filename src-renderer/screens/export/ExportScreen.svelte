<script lang="ts">
  import Screen from '../../controls/Screen.svelte';
  import Select from '../../controls/Select.svelte';
  import ModelBadges from '../../session/ModelBadges.svelte';
  import { models } from '../../session/models.svelte.ts';
  import ModelView from '../../session/ModelView.svelte';
  import ApplyModel from './ApplyModel.svelte';
  import Formats from './Formats.svelte';
  import ResultsFile from './ResultsFile.svelte';
  import SaveModel from './SaveModel.svelte';
  import WriteReport from './WriteReport.svelte';
</script>

{#snippet panels()}
  <div class="columns">
    <div class="stack">
      <SaveModel />
      {#if models.focused}
        <WriteReport model={models.focused} />
      {/if}
      {#if models.classifier}<ResultsFile model={models.classifier} />{/if}
    </div>
    <div class="stack">
      {#if models.focused}<Formats model={models.focused} />{/if}
      <ApplyModel />
    </div>
  </div>
{/snippet}

<Screen title="Export">
  {#snippet tabs()}
    {#if models.focused}
      <Select
        label="Model to export"
        value={models.focused.id}
        options={models.ranked.map(({ id, title }) => ({ value: id, label: title }))}
        onchange={(id) => models.focus({ id })}
      />
      <ModelBadges model={models.focused} />
    {/if}
  {/snippet}
  {#if models.focused}
    <ModelView model={models.focused} usable children={panels} />
  {:else}
    {@render panels()}
  {/if}
</Screen>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: start;
    gap: 12px;
  }
</style>

<script lang="ts">
  import Name from '../controls/Name.svelte';
  import Swatch from '../controls/Swatch.svelte';
  import { models, settingsText, type AnyModel } from './models.svelte.ts';

  const { model }: { model: AnyModel } = $props();
</script>

<!-- With the colour that it has in the plots. -->
<span class="row grow">
  <Swatch color={models.overlaid.find(({ id }) => id === model.id)?.color} />
  <Name text={model.title} title={`${model.title}\n${settingsText(model)}`.trim()} />
</span>

<style>
  span {
    gap: 6px;
  }
</style>

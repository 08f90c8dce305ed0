<script lang="ts">
  import Select from '../../../controls/Select.svelte';
  import { models } from '../../../session/models.svelte.ts';
  import NoModel from '../../../session/NoModel.svelte';
  import Importances from './Importances.svelte';

  const options = $derived(models.all.map(({ id, title }) => ({ value: id, label: title })));
</script>

{#if models.focused}
  <div class="row">
    <Select label="Model" value={models.focused.id} {options} onchange={(id) => models.focus({ id })} />
  </div>
  <Importances model={models.focused.id} />
{:else}
  <NoModel />
{/if}

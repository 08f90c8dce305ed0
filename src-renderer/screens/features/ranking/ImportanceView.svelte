<script lang="ts">
  import { canRefit } from '../../../../src-main/contract/diagnostics.ts';
  import Select from '../../../controls/Select.svelte';
  import { models } from '../../../session/models.svelte.ts';
  import NoModel from '../../../session/NoModel.svelte';
  import Importances from './Importances.svelte';

  const refittable = $derived(models.all.filter(canRefit));
  const model = $derived(refittable.find(({ id }) => id === models.focused?.id) ?? refittable.at(-1));
  const options = $derived(refittable.map(({ id, title }) => ({ value: id, label: title })));
</script>

{#if model}
  <div class="row">
    <Select label="Model" value={model.id} {options} onchange={(id) => models.focus({ id })} />
  </div>
  <Importances model={model.id} />
{:else}
  <NoModel />
{/if}

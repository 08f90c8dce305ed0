<script lang="ts">
  import Checkbox from '../../controls/Checkbox.svelte';
  import { selection } from './workbench.svelte.ts';

  const { names }: { names: readonly string[] } = $props();
  const count = $derived(names.filter(selection.isTicked).length);
</script>

<Checkbox
  bare
  label="Train on {names.join(' and ')}"
  checked={count === names.length}
  indeterminate={count > 0 && count < names.length}
  onchange={(on) => selection.setTicked(names, on)}
/>

<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import { models } from '../../session/models.svelte.ts';
  import { view } from './view.svelte.ts';
</script>

{#if models.overlaid.length > 1}
  <Button
    kind="quiet"
    small
    pressed={view.compares}
    title="Shows every ticked model"
    onclick={() => (view.compares = !view.compares)}
  >
    Compare
  </Button>
{/if}

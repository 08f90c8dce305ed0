<script lang="ts">
  import Badge from '../controls/Badge.svelte';
  import type { AnyModel } from './models.svelte.ts';

  const { model }: { model: AnyModel } = $props();
</script>

{#if model.run.stale}
  <Badge tone="warning" title="The events, features or settings have changed since it was trained.">
    stale
  </Badge>
{/if}
{#if model.result.retrained}
  <Badge
    tone="accent"
    title="It has seen every event, so its figures are those of the model that held some out."
  >
    earlier estimate
  </Badge>
{/if}

<script lang="ts">
  import Terminal from '@lucide/svelte/icons/terminal';
  import Button from '../controls/Button.svelte';

  const { task }: { task: { ready: boolean; copyCommand(): Promise<void> } } = $props();
</script>

<Button
  kind="quiet"
  small
  icon={Terminal}
  label="Copy as command line"
  disabled={!task.ready}
  onclick={() => task.copyCommand()}
/>

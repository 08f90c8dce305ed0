<script lang="ts">
  import Button from '../controls/Button.svelte';
  import EmptyState from '../controls/EmptyState.svelte';
  import { navigation } from './navigation.svelte.ts';
</script>

<EmptyState title="No model yet" hint="Train one first. The default settings are a good start.">
  <Button kind="primary" onclick={() => (navigation.step = 'train')}>Go to Train</Button>
</EmptyState>

<script lang="ts">
  import Button from '../controls/Button.svelte';

  interface Props {
    message?: string;
    action?: string;
    onrerun(): unknown;
  }

  const {
    message = 'Something has changed since this was run.',
    action = 'Re-run',
    onrerun,
  }: Props = $props();
</script>

<div class="row">
  <span class="grow">{message}</span>
  <Button small passive onclick={() => onrerun()}>{action}</Button>
</div>

<style>
  div {
    padding: 4px 4px 4px 12px;
    border-radius: var(--radius);
    background: var(--warning-wash);
    font-size: var(--small);
  }
</style>

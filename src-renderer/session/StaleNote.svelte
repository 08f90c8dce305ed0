<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';

  interface Props {
    message?: string;
    action?: string;
    onrerun(): unknown;
    /** Other buttons. */
    children?: Snippet;
  }

  const {
    message = 'Something has changed since this was run.',
    action = 'Re-run',
    onrerun,
    children,
  }: Props = $props();
</script>

<div class="row">
  <span class="grow">{message}</span>
  {@render children?.()}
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

<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    tone?: 'muted' | 'accent' | 'good' | 'warning' | 'danger';
    title?: string;
    children: Snippet;
  }

  const { tone = 'muted', title, children }: Props = $props();
</script>

<span style:color="var(--{tone})" {title}>{@render children()}</span>

<style>
  span {
    flex: none;
    padding: 1px 6px;
    border-radius: 4px;
    background: color-mix(in srgb, currentColor 12%, transparent);
    font-size: 11px;
    line-height: 16px;
    white-space: nowrap;
  }
</style>

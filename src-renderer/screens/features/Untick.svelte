<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import Button from '../../controls/Button.svelte';
  import { formatCount } from '../../theme/format.ts';
  import { selection } from './workbench.svelte.ts';

  interface Props extends Pick<ComponentProps<typeof Button>, 'kind' | 'small' | 'title'> {
    /** The features that the filter rejects. */
    names: readonly string[];
    /** The label, from how many of them are ticked. */
    children: Snippet<[string]>;
  }

  /** The button of every filter. It never ticks, so that one filter cannot bring back what another removed. */
  const { names, children, ...look }: Props = $props();
  const going = $derived(names.filter(selection.isTicked));
</script>

<Button
  {...look}
  disabled={going.length === 0 || going.length === selection.ticked.length}
  onclick={() => selection.setTicked(going, false)}
>
  {@render children(formatCount(going.length))}
</Button>

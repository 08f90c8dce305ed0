<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { toFailure } from '../../src-main/contract/errors.ts';
  import Button from '../controls/Button.svelte';
  import InlineError from '../controls/InlineError.svelte';
  import { markStale, withinStale } from '../controls/stale.ts';

  interface Props {
    /** The ID of the run whose result it holds. A query's answer has none. */
    run?: string;
    stale: boolean;
    /** For a stale model that may still be saved as it is. */
    usable?: boolean;
    /** It shrinks to the room that it has, and its contents scroll. */
    fits?: boolean;
    gap?: number;
    children: Snippet;
  }

  /** Holds a result. A stale one is dimmed and its buttons are disabled, and a fault in drawing it goes no further. */
  const { run, stale, usable = false, fits = false, gap, children }: Props = $props();
  const outerStale = withinStale();
  markStale(() => stale && !usable);

  let redraw: (() => void) | undefined;

  function tryAgain(): void {
    const reset = redraw;
    redraw = undefined;
    reset?.();
  }

  $effect(() => {
    void [run, stale];
    untrack(tryAgain);
  });

  function onerror(error: unknown, reset: () => void): void {
    console.error(error);
    redraw = reset;
  }
</script>

<div
  class={['stack', { fits, stale: stale && !usable }]}
  style:gap={gap && `${gap}px`}
  data-run={run}
  data-stale={stale || outerStale()}
>
  <svelte:boundary {onerror}>
    {@render children()}
    {#snippet failed(error)}
      <InlineError message={toFailure(error).message}>
        <Button small passive onclick={tryAgain}>Try again</Button>
      </InlineError>
    {/snippet}
  </svelte:boundary>
</div>

<style>
  div {
    flex: 1 0 auto;
  }

  .fits {
    flex-shrink: 1;
    min-height: 0;
  }
</style>

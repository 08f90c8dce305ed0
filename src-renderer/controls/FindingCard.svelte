<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import type { Analysis } from '../../src-main/contract/analysis.ts';
  import type { Finding } from '../../src-main/contract/findings.ts';
  import { Action } from './action.svelte.ts';
  import Button from './Button.svelte';
  import InlineError from './InlineError.svelte';

  interface Props {
    finding: Finding;
    onfix(edit: Partial<Analysis>, retrains?: boolean): unknown;
    /** The evidence, such as a plot. */
    children?: Snippet;
  }

  const { finding, onfix, children }: Props = $props();
  const fixing = new Action();
  const Glyph = $derived(finding.handled ? CircleCheck : TriangleAlert);
</script>

<article class={{ handled: finding.handled }}>
  <Glyph size={14} aria-label={finding.handled ? 'Note' : 'Warning'} role="img" />
  <div class="stack grow">
    <p>{finding.message}</p>
    {@render children?.()}
    {#if finding.fixes.length > 0}
      <div class="row wrap">
        {#each finding.fixes as { label, edit, retrains }, index (index)}
          <Button small disabled={fixing.busy} onclick={() => fixing.run(() => onfix(edit, retrains))}>
            {label}
          </Button>
        {/each}
      </div>
    {/if}
    <InlineError message={fixing.error} />
  </div>
</article>

<style>
  article {
    display: flex;
    gap: 8px;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--warning-wash);
    overflow-wrap: anywhere;
  }

  article > :global(svg) {
    flex: none;
    margin-top: 3px;
    color: var(--warning);
  }

  .handled {
    background: var(--hover);
  }

  .handled > :global(svg) {
    color: var(--good);
  }

  .stack {
    gap: 8px;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { CutTable, Performance } from '../../../../src-main/contract/performance.ts';
  import { windowText } from '../../../../src-main/contract/working-points.ts';
  import { diagnose } from '../../../session/diagnostics.ts';
  import { session } from '../../../session/session.svelte.ts';
  import CutView from '../CutView.svelte';
  import { shownEvents } from '../measured.ts';
  import StudyView from '../StudyView.svelte';

  /** The view of the cut, with only the window's events if there is one. */
  const { performance, children: beside }: { performance: Performance; children?: Snippet<[CutTable]> } =
    $props();
  const { window } = $derived(session.analysis.evaluation);
  const yields = diagnose('windowYields');
  const validation = diagnose('crossValidate', () => ({ inWindow: true }));
  const words = { title: 'Yields in the window', question: 'What passes in the window?' };
</script>

{#snippet view(table: CutTable)}
  <CutView {performance} {table}>{@render beside?.(table)}</CutView>
{/snippet}

{#if window === undefined}
  {@render view(performance.cuts)}
{:else}
  <p class="hint">{windowText(window)}</p>
  {#if shownEvents() === 'outOfFold'}
    <StudyView task={validation} {...words}>
      {#snippet children({ inWindow })}{#if inWindow}{@render view(inWindow)}{/if}{/snippet}
    </StudyView>
  {:else}
    <StudyView task={yields} {...words}>
      {#snippet children({ train, test })}{@render view(
          (shownEvents() === 'test' && test) || train,
        )}{/snippet}
    </StudyView>
  {/if}
{/if}

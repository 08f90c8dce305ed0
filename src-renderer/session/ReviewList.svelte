<script lang="ts">
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import { listed } from '../../src-main/contract/wording.ts';
  import { cut, review } from './cut.svelte.ts';
  import FindingList from './FindingList.svelte';
  import QueryError from './QueryError.svelte';

  const { passed, notRun } = $derived(review.latest ?? { passed: [], notRun: [] });
</script>

{#if cut.choice.error}
  <QueryError query={cut.choice} />
{:else}
  <FindingList query={review}>
    {#if passed.length > 0}<p class="done">
        Passed: the {passed.length > 1 ? 'checks' : 'check'} for {listed(passed)}.
      </p>{/if}
    {#each notRun as { check, reason }, index (index)}
      <p class="row muted"><CircleDashed size={14} />Not run: the check for {check}, as {reason}.</p>
    {/each}
  </FindingList>
{/if}

<style>
  p > :global(svg) {
    flex: none;
  }
</style>

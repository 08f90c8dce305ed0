<script lang="ts">
  import { functionHelp, type FunctionName, signatureOf } from '../../../../src-main/contract/expressions.ts';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import { arrowThrough } from '../arrow-keys.ts';
  import { openingOf } from '../completion.ts';

  const { onpick }: { onpick(text: string): unknown } = $props();
  let search = $state('');
  const found = $derived(
    (Object.keys(functionHelp) as FunctionName[]).filter((name) =>
      matches(`${name} ${functionHelp[name].help}`, search),
    ),
  );
</script>

<div
  class="functions stack"
  role="toolbar"
  aria-label="Functions"
  aria-orientation="vertical"
  tabindex="-1"
  onkeydown={arrowThrough}
>
  <SearchField label="Search functions" bind:value={search} />
  <div class="list grow">
    {#each found as name, at (name)}
      <!-- The arrow keys reach the others, so they are not sixty more stops on the way to Add. -->
      <button tabindex={at === 0 ? 0 : -1} onclick={() => onpick(openingOf(name, name))}>
        <code>{signatureOf(name, name)}</code>
        <span class="hint">{functionHelp[name].help}</span>
      </button>
    {/each}
  </div>
</div>

<style>
  .functions {
    gap: 4px;
    padding-left: 16px;
    border-left: 1px solid var(--line);
  }

  .list {
    overflow-y: auto;
  }

  button {
    display: grid;
    width: 100%;
    padding: 4px 8px;
    border-radius: 4px;
    text-align: left;
  }

  button:hover {
    background: var(--hover);
  }
</style>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Source } from '../../../../src-main/contract/analysis.ts';
  import { placeOf } from '../../../../src-main/contract/sources.ts';
  import { listed } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import { chooseFiles } from '../../../session/files.svelte.ts';
  import { fileName } from '../../../theme/format.ts';

  interface Props {
    sources: Source[];
    /** FILE arguments that are to become friends when the sample is saved. */
    added: string[];
    onchange(sources: Source[]): unknown;
  }

  let { sources, added = $bindable(), onchange }: Props = $props();
  const friends = $derived(sources.flatMap((source) => source.friends ?? []));
</script>

<div class="friends stack">
  {#if friends.length > 0}
    <div class="row">
      <span class="muted">Friends</span>
      <span class="truncate grow" title={friends.map(placeOf).join('\n')}>
        {listed(
          friends.map((friend) => placeOf({ ...friend, path: fileName(friend.path) })),
          3,
        )}
      </span>
      <Button
        small
        kind="quiet"
        icon={X}
        label="Remove the friends"
        onclick={() => onchange(sources.map(({ path, tree, number }) => ({ path, tree, number })))}
      />
    </div>
  {/if}
  {#each added as path, index (index)}
    <TextField
      label="Friend {index + 1}"
      value={path}
      oncommit={(text) => (added = added.with(index, text.trim()).filter(Boolean))}
    />
  {/each}
  <div class="row">
    <Button small onclick={async () => (added = [...added, ...(await chooseFiles())])}>Add a friend…</Button>
    <span class="hint">More columns for the same entries, one file for each above.</span>
  </div>
</div>

<style>
  .friends {
    flex: none;
    max-height: 120px;
    overflow-y: auto;
    gap: 4px;
  }
</style>

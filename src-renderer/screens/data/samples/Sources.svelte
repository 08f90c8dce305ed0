<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Source } from '../../../../src-main/contract/analysis.ts';
  import type { SourceOverview } from '../../../../src-main/contract/data/views.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import Menu from '../../../controls/Menu.svelte';
  import Select from '../../../controls/Select.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { fileName } from '../../../theme/format.ts';

  interface Props {
    sources: Source[];
    seen: SourceOverview[];
    /** Opens another tree as a sample, where that can be done now. */
    onadd?(path: string): unknown;
    onchange(sources: Source[]): unknown;
  }

  const { sources, seen, onadd, onchange }: Props = $props();
  const inUse = $derived(session.analysis.samples.flatMap((sample) => sample.sources));

  const unusedTrees = (path: string, trees: string[]): string[] =>
    trees.filter((tree) => !inUse.some((source) => source.path === path && source.tree === tree));
</script>

<div class="sources">
  {#each sources as source, index (source.number)}
    {const { path, tree } = $derived(source)}
    {const ofFile = $derived(seen.filter((other) => other.path === path))}
    {const { entries, weight = 1 } = $derived<Partial<SourceOverview>>(
      ofFile.find((other) => other.tree === tree) ?? {},
    )}
    {const trees = $derived(ofFile.at(0)?.trees ?? [])}
    {const unused = $derived(trees.length > 1 ? unusedTrees(path, trees) : [])}
    <div class="source row">
      <span class="truncate grow" title={path}>{fileName(path)}</span>
      {#if entries !== undefined}<span class="hint number">{counted(entries, 'event')}</span>{/if}
      {#if weight !== 1}<span class="hint number">tree weight {weight}</span>{/if}
      {#if trees.length > 1}
        <Select
          small
          width={140}
          label="Tree of {fileName(path)}"
          options={trees.map((name) => ({ value: name, label: name }))}
          value={tree}
          onchange={(tree) => onchange(sources.with(index, { path, tree, number: source.number }))}
        />
      {:else if tree}
        <code class="muted">{tree}</code>
      {/if}
      {#if unused.length > 0}
        <Menu
          small
          disabled={!onadd}
          title="Open another tree of this file as a sample of its own"
          items={unused.map((name) => ({
            label: name,
            action: () => onadd?.(`${path}:${name}`),
          }))}
        >
          Add a tree
        </Menu>
      {/if}
      {#if sources.length > 1}
        <Button
          small
          kind="quiet"
          icon={X}
          label="Remove {fileName(path)}"
          onclick={() => onchange(sources.toSpliced(index, 1))}
        />
      {/if}
    </div>
  {/each}
</div>

<style>
  .sources {
    flex: none;
    max-height: 168px;
    overflow-y: auto;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  .source {
    height: 28px;
  }
</style>

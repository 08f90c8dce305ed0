<script lang="ts" module>
  import { z } from 'zod';
  import { nameOrNull, remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('evaluate.tree', { model: nameOrNull, index: z.int().nonnegative().catch(0) });
</script>

<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import Button from '../../../controls/Button.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import { applies, diagnose } from '../../../session/diagnostics.ts';
  import { models } from '../../../session/models.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatCount } from '../../../theme/format.ts';
  import { nodesOf } from './tree-nodes.ts';
  import TreeDiagram from './TreeDiagram.svelte';
  import TreeRegions from './TreeRegions.svelte';

  /** The children are shown for a model that has no trees. */
  const { children: treeless }: { children: Snippet } = $props();

  // Another model may have fewer trees.
  const index = $derived(look.model === models.focused?.id ? look.index : 0);
  const turnTo = (tree: number): unknown =>
    Object.assign(look, { model: models.focused?.id ?? null, index: tree });

  const task = diagnose('treeView', () => ({ index }));
</script>

<TaskView {task} title="Draw the model's trees" action="Draw">
  {#snippet children(result, { options })}
    {#if result}
      {const { count, features, tree } = $derived(result)}
      {const nodes = $derived(nodesOf(tree))}
      <TreeDiagram {nodes} {features}>
        {#snippet chooser()}
          {#if result.where}<span class="hint">Where {result.where}</span>{/if}
          {#if count > 1}
            <Button
              kind="quiet"
              small
              icon={ChevronLeft}
              label="Previous tree"
              disabled={index === 0}
              onclick={() => turnTo(index - 1)}
            />
            <NumberField
              small
              label="Tree number"
              integer
              min={1}
              max={count}
              width={52}
              value={index + 1}
              oncommit={(number) => turnTo(number - 1)}
            />
            <span class="hint">of {formatCount(count)}</span>
            <Button
              kind="quiet"
              small
              icon={ChevronRight}
              label="Next tree"
              disabled={index === count - 1}
              onclick={() => turnTo(index + 1)}
            />
          {/if}
        {/snippet}
      </TreeDiagram>
      {#if features.length > 1 && applies('treeEvents')}
        <Grid columns="minmax(0, 900px)" rows="minmax(400px, 1fr)">
          <TreeRegions index={options.index} {nodes} {features} />
        </Grid>
      {/if}
    {:else}
      {@render treeless()}
    {/if}
  {/snippet}
</TaskView>

<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('features.components', {
    wanted: z.array(z.int().nonnegative()).length(2).catch([0, 1]),
  });
</script>

<script lang="ts">
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import Select from '../../../controls/Select.svelte';
  import { formatFixed } from '../../../theme/format.ts';
  import FeatureTable from '../FeatureTable.svelte';
  import Biplot from './Biplot.svelte';
  import Scree from './Scree.svelte';

  const task = new Task('components', () => ({}), { auto: true });
</script>

<TaskView {task} title="Find the principal components" action="Find components">
  {#snippet children(components)}
    {const { names, loadings } = $derived(components)}
    {const axes = $derived(look.wanted.map((component) => Math.min(component, loadings.length - 1)))}
    {const options = $derived(loadings.map((_, value) => ({ value, label: `PC${value + 1}` })))}
    <div class="columns grow">
      <Biplot {components} across={axes[0]} up={axes[1]}>
        {#snippet controls()}
          <Select
            small
            label="Horizontal component"
            value={axes[0]}
            {options}
            onchange={(value) => (look.wanted[0] = value)}
          />
          <Select
            small
            label="Vertical component"
            value={axes[1]}
            {options}
            onchange={(value) => (look.wanted[1] = value)}
          />
          <CopyCommand {task} />
        {/snippet}
      </Biplot>
      <div class="stack">
        <Scree {components} />
        <FeatureTable
          title="Loadings"
          rows={[...names.keys()].sort(
            (a, b) => Math.abs(loadings[axes[0]][b]) - Math.abs(loadings[axes[0]][a]),
          )}
          namesOf={(column) => [names[column]]}
          columns={[
            { title: 'Loadings of', value: (column) => names[column], width: 96, grow: true },
            ...axes.map((axis) => ({
              title: `PC${axis + 1}`,
              value: (column: number) => loadings[axis][column],
              format: (loading: number) => formatFixed(loading, 2),
              width: 56,
              align: 'right' as const,
              help: 'The correlation of the feature with the component',
            })),
          ]}
        />
      </div>
    </div>
  {/snippet}
</TaskView>

<style>
  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(300px, 32%, 460px);
    gap: 12px;
  }
</style>

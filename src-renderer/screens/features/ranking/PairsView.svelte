<script lang="ts">
  import { counted } from '../../../../src-main/contract/wording.ts';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { Task } from '../../../session/task.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { formatNumber } from '../../../theme/format.ts';
  import FeatureTable from '../FeatureTable.svelte';

  const task = new Task('screenPairs', () => ({}), { auto: true });
  const bits = { format: (value: number) => formatNumber(value, 3), width: 104, align: 'right' } as const;
</script>

<TaskView {task} title="Look for pairs that separate only together" action="Screen all pairs">
  {#snippet children({ screened, pairs })}
    <div class="row">
      <p class="hint grow">
        Of {counted(screened, 'pair')}, these tell at least twice as much together as apart, and beyond
        chance. A ranking of single features misses that. Gains are in bits, from 4 × 4 histograms. Click a
        pair to see it.
      </p>
      <CopyCommand {task} />
    </div>
    <FeatureTable
      title="Pairs"
      rows={pairs}
      namesOf={({ features }) => features}
      columns={[
        { title: 'First', value: ({ features }) => features[0], width: 140, grow: true },
        { title: 'Second', value: ({ features }) => features[1], width: 140, grow: true },
        { title: 'Together', value: ({ together }) => together, ...bits },
        { title: 'First alone', value: ({ alone }) => alone[0], ...bits },
        { title: 'Second alone', value: ({ alone }) => alone[1], ...bits },
      ]}
      empty="No pair separates only together."
    />
  {/snippet}
</TaskView>

<script lang="ts">
  import type { Dropped } from '../../../../src-main/contract/runs/features/pruning.ts';
  import { formatFixed } from '../../../theme/format.ts';
  import FeatureTable from '../FeatureTable.svelte';

  const { dropped }: { dropped: Dropped[] } = $props();
  const REASONS = { constant: 'Constant', duplicate: 'Duplicate', pearson: 'Pearson', spearman: 'Spearman' };

  const why = ({ reason, copyOf, standIn }: Dropped): string =>
    copyOf === standIn ? REASONS[reason] : `${REASONS[reason]}, through ${copyOf}`;
</script>

<FeatureTable
  title="Dropped features"
  rows={dropped.toSorted((a, b) => (a.standIn ?? '').localeCompare(b.standIn ?? ''))}
  namesOf={({ name }) => [name]}
  highlights={({ name, standIn }) => (standIn === null ? [name] : [standIn, name])}
  columns={[
    { title: 'To drop', value: ({ name }) => name, width: 140, grow: true },
    { title: 'Kept in its place', value: ({ standIn }) => standIn, width: 140, grow: true },
    { title: 'Why', value: why, width: 140, grow: true },
    {
      title: 'Correlation',
      value: ({ correlation }) => correlation,
      format: (value) => formatFixed(value, 4),
      align: 'right',
    },
  ]}
  empty="No feature repeats another this closely."
/>

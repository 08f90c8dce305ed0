<script lang="ts">
  import type { Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import Name from '../../../controls/Name.svelte';
  import Table from '../../../controls/Table.svelte';
  import { placesIn } from '../places.ts';
  import Tick from '../Tick.svelte';
  import { selection } from '../workbench.svelte.ts';

  /** Features, the best ranked first. */
  const { label, names, ranking }: { label: string; names: readonly string[]; ranking: Ranking | undefined } =
    $props();
  const places = $derived(placesIn(ranking));
</script>

{#snippet tick(name: string)}<Tick names={[name]} />{/snippet}
{#snippet title(name: string)}<Name text={name} />{/snippet}

<Table
  {label}
  rows={names.toSorted((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0))}
  key={(name) => name}
  columns={[
    { title: 'Use', cell: tick, width: 46 },
    { title: 'Feature', value: (name) => name, cell: title, grow: true },
    { title: 'Rank', value: (name) => places.get(name) ?? null, width: 52, align: 'right' },
  ]}
  maxRows={14}
  rowHeight={24}
  onpick={(name, event) => selection.highlight([name], event)}
/>

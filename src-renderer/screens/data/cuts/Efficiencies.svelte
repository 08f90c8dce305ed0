<script lang="ts">
  import Swatch from '../../../controls/Swatch.svelte';
  import { GROUP_LOOKS, GROUPS } from '../../../plots/groups.ts';
  import { formatPercent } from '../../../theme/format.ts';
  import type { Passing } from './flow.ts';

  const { passing }: { passing: Passing } = $props();
  const groups = $derived(GROUPS.filter((group) => passing[group].before.rows > 0));
</script>

<p class="row wrap hint number" title="The share of each class's weight that passes this cut">
  {groups.length > 0 ? 'Keeps' : 'No event reaches this cut'}
  {#each groups as group (group)}
    {const { before, after } = $derived(passing[group])}
    <span title={GROUP_LOOKS[group].label}>
      <Swatch color={GROUP_LOOKS[group].color} />
      {formatPercent(after.weight / before.weight)}
    </span>
  {/each}
</p>

<style>
  p {
    gap: 0 8px;
    padding-left: 8px;
  }
</style>

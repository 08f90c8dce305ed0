<script lang="ts">
  import type { Reweighted } from '../../../../src-main/contract/runs/reweight.ts';
  import { heightRange } from '../../../marks/axes.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import { binTable, equalEdges, heightsOf, tipsOf } from '../../../plots/bins.ts';
  import GroupSteps from '../../../plots/GroupSteps.svelte';
  import { readoutOf, type Series } from '../../../plots/series.ts';
  import { SERIES } from '../../../theme/colors.ts';

  const { factors }: Pick<Reweighted, 'factors'> = $props();
  let log = $state(true);

  const edges = $derived(
    equalEdges(factors.low, factors.high, factors.sums.weight.length).map((edge) => 10 ** edge),
  );
  const events: Series = $derived({
    label: 'Events',
    color: SERIES[0],
    mark: 'filled',
    ...heightsOf(factors.sums, false),
  });
</script>

<Figure title="The factors" table={() => binTable(edges, [[events.label, events]])} bind:log grow>
  <Frame
    label="The factors"
    x={{ domain: [edges[0], edges[edges.length - 1]], log: true, label: 'Factor' }}
    y={{ label: 'Events', log, domain: heightRange(tipsOf(events), log) }}
    hover={({ x }) => readoutOf(edges, [events], x)}
  >
    <GroupSteps {edges} series={[events]} />
  </Frame>
</Figure>

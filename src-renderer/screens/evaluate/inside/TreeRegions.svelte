<script lang="ts">
  import { range } from 'd3';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { Dependence } from '../../../../src-main/contract/runs/studies.ts';
  import InlineError from '../../../controls/InlineError.svelte';
  import RegionsFigure from '../../../plots/RegionsFigure.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import NameSelect from '../NameSelect.svelte';
  import { chosenName } from '../view.svelte.ts';
  import { busiestFeatures, purityGrid, type TreeNode } from './tree-nodes.ts';

  const { nodes, features }: { nodes: TreeNode[]; features: string[] } = $props();
  const STEPS = 120;
  const picked = $state(['', '']);

  const names = $derived([
    ...new Set([...busiestFeatures(nodes).map((feature) => features[feature]), ...features]),
  ]);
  const first = $derived(chosenName(picked[0], names));
  const others = $derived(names.filter((name) => name !== first));
  const columns = $derived([first, chosenName(picked[1], others)]);
  const scatter = new Query('scatter', () => ({ columns, limit: 500 }));

  const dependence: Dependence | undefined = $derived.by(() => {
    if (!scatter.value) return undefined;
    const { ranges, signal, background } = scatter.value;
    const axes = ranges.map(({ low, high }, axis) => ({
      feature: columns[axis],
      values: range(STEPS).map((step) => low + ((high - low) * (step + 0.5)) / STEPS),
    }));
    const [across, up] = axes.map(({ feature, values }) => ({ feature: features.indexOf(feature), values }));
    const events = [signal, background].flatMap((group) =>
      group.weights.map((_, row) => ({
        signal: group === signal,
        values: group.values.map((column) => column[row] ?? NaN),
      })),
    );
    return { axes, events, scores: purityGrid(nodes[0], [across, up]) };
  });
</script>

<InlineError message={scatter.error} />
{#if dependence}
  <RegionsFigure
    title="This tree's regions"
    note="Splits on other features are averaged over"
    quantity="Balanced purity"
    {dependence}
    boundary={0.5}
    titleOf={(column) => axisTitle(session.analysis, column)}
  >
    {#snippet controls()}
      <NameSelect label="Horizontal feature" value={first} {names} onchange={(name) => (picked[0] = name)} />
      <NameSelect
        label="Vertical feature"
        value={columns[1]}
        names={others}
        onchange={(name) => (picked[1] = name)}
      />
    {/snippet}
  </RegionsFigure>
{/if}

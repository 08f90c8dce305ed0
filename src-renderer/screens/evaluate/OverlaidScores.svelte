<script lang="ts">
  import { heightRange } from '../../marks/axes.ts';
  import Figure from '../../marks/Figure.svelte';
  import Frame from '../../marks/Frame.svelte';
  import Handle from '../../marks/Handle.svelte';
  import Steps from '../../marks/Steps.svelte';
  import { binTable, edgesOf, type Heights, heightsOf } from '../../plots/bins.ts';
  import { scoreAxis } from '../../plots/score-axis.ts';
  import { readoutOf } from '../../plots/series.ts';
  import { capitalised } from '../../theme/format.ts';
  import CompareModels from './CompareModels.svelte';
  import { cutHandle, EVENT_NAMES, measuredModels, shownEvents } from './measured.ts';

  let log = $state(false);
  const shown = $derived(measuredModels());
  // Each model's raw scores have a range of their own.
  const axis = $derived(scoreAxis(shown[0].measured, false));
  const edges = $derived(edgesOf(shown[0].measured.scores));
  const classes = $derived(
    (['signal', 'background'] as const).map((group) => ({
      group,
      series: shown.map(({ title, color, measured }) => ({
        label: title,
        color,
        mark: 'line' as const,
        ...heightsOf(measured.scores[group], true),
      })),
    })),
  );
</script>

<Figure
  title="Scores"
  note="Fraction of {EVENT_NAMES[shownEvents()]} events"
  grow
  table={() =>
    binTable(
      edges,
      classes.flatMap(({ group, series }) =>
        series.map((heights): [string, Heights] => [`${heights.label}, ${group}`, heights]),
      ),
    )}
  bind:log
>
  {#snippet controls()}<CompareModels />{/snippet}
  {#each classes as { group, series } (group)}
    <Frame
      label="Scores of {group}"
      x={group === 'signal' ? { domain: axis.domain, unlabelled: true } : axis}
      y={{
        label: capitalised(group),
        log,
        domain: heightRange(
          series.flatMap(({ values }) => values),
          log,
        ),
      }}
      left={56}
      leastHeight={120}
      legend={group === 'signal' ? series : []}
      hover={({ x }) => readoutOf(edges, series, x)}
    >
      {#each series as { values, color }, index (index)}<Steps {edges} {values} {color} />{/each}
      <Handle movable={cutHandle(axis)} />
    </Frame>
  {/each}
</Figure>

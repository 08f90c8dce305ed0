<script lang="ts">
  import { least } from 'd3';
  import type { Snippet } from 'svelte';
  import { regresses } from '../../../session/target.ts';
  import { type Components, hasClasses } from '../../../../src-main/contract/runs/features/structure.ts';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Axis, Plot, Point, Readout } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import { type Dot, paintDots } from '../../../plots/scatter.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatFixed, formatPercent } from '../../../theme/format.ts';
  import { HIGHLIGHT } from '../colors.ts';
  import { selection } from '../workbench.svelte.ts';
  import Labels from './Labels.svelte';
  import Lasso from './Lasso.svelte';

  interface Props {
    components: Components;
    /** The components on the two axes. */
    across: number;
    up: number;
    controls: Snippet;
  }

  const { components, across, up, controls }: Props = $props();
  /** Events are in standard deviations, and a feature that the two components hold whole reaches this far. */
  const RADIUS = 3;
  const MAX_ARROWS = 16;
  const REACH = 0.25;

  const { names, loadings, variances, total, events } = $derived(components);
  const labelled = $derived(hasClasses(session.analysis));
  const groups = $derived(
    labelled ? (['signal', 'background'] as const).slice(0, regresses() ? 1 : 2) : (['unlabelled'] as const),
  );
  const dots = $derived(
    events.map(({ signal, scores }): Dot => {
      const [x, y] = [across, up].map((axis) => scores[axis] / (Math.sqrt(variances[axis]) || 1));
      return { x, y, group: labelled ? (signal ? 'signal' : 'background') : 'unlabelled', weight: 1 };
    }),
  );

  const tips = $derived(
    names
      .map((name, column) => {
        const [x, y] = [loadings[across][column], loadings[up][column]];
        return { name, x: RADIUS * x, y: RADIUS * y, held: Math.min(x * x + (across === up ? 0 : y * y), 1) };
      })
      .sort((a, b) => b.held - a.held),
  );
  type Tip = (typeof tips)[0];

  /** The highlighted features, then the best represented of the ticked ones, leaving out those that point alike. */
  const arrows = $derived.by(() => {
    const spaced: Tip[] = [];
    const crowded = selection.ticked.length > 2 * MAX_ARROWS;
    for (const tip of tips.filter(({ name }) => selection.isTicked(name) && !selection.isHighlighted(name))) {
      if (!crowded || spaced.every((other) => Math.hypot(other.x - tip.x, other.y - tip.y) > 0.28 * RADIUS))
        spaced.push(tip);
    }
    return [
      ...tips.filter(({ name }) => selection.isHighlighted(name)),
      ...(crowded ? spaced.slice(0, MAX_ARROWS) : spaced),
    ];
  });

  // Angles mean something only if a unit is as long on both axes.
  let aspect = $state(1);
  const axisOf = (component: number, stretch: number): Axis => ({
    domain: [-1.35 * RADIUS * Math.max(stretch, 1), 1.35 * RADIUS * Math.max(stretch, 1)],
    label: `PC${component + 1} (${formatPercent(variances[component] / total)} of the variance)`,
  });

  const pixelsOf = (tip: Point, plot: Plot): Point => ({ x: plot.x(tip.x), y: plot.y(tip.y) });

  function arrowPath(tip: Tip, plot: Plot): string {
    const { x, y } = pixelsOf(tip, plot);
    const barbs = [-0.4, 0.4]
      .map((turn) => Math.atan2(-tip.y, tip.x) + turn)
      .map((angle) => [x - 6 * Math.cos(angle), y - 6 * Math.sin(angle)]);
    return `M${plot.x(0)},${plot.y(0)}L${x},${y}M${barbs[0]}L${x},${y}L${barbs[1]}`;
  }

  function tipNear(at: Point): Tip | undefined {
    const gap = (tip: Tip): number => Math.hypot(tip.x - at.x, tip.y - at.y);
    return least(
      tips.filter((tip) => gap(tip) < REACH),
      gap,
    );
  }

  function hover(at: Point): Readout | null {
    const tip = tipNear(at);
    if (!tip) return null;
    const rows = [
      { label: `Correlation with PC${across + 1}`, value: formatFixed(tip.x / RADIUS, 2) },
      { label: `Correlation with PC${up + 1}`, value: formatFixed(tip.y / RADIUS, 2) },
      { label: 'Variance shown here', value: formatPercent(tip.held, 0) },
    ];
    return { title: tip.name, rows, at: tip };
  }

  const table = (): CsvTable => [
    ['kind', 'name', `PC${across + 1}`, `PC${up + 1}`],
    ...tips.map(({ name, x, y }) => ['loading', name, x / RADIUS, y / RADIUS]),
    ...dots.map(({ group, x, y }) => ['standardised score', group, x, y]),
  ];
</script>

<Figure title="Biplot" {table} {controls}>
  <Frame
    label="Events and features on two principal components"
    x={axisOf(across, aspect)}
    y={axisOf(up, 1 / aspect)}
    left={44}
    legend={[
      ...groups.map((group) => ({ ...GROUP_LOOKS[group], mark: 'point' as const })),
      { label: 'Ticked feature', color: 'var(--muted)', mark: 'point' },
      { label: 'Not ticked', color: 'var(--muted)', mark: 'ring' },
    ]}
    {hover}
    onpick={(at, event) => selection.highlight([tipNear(at)?.name ?? []].flat(), event)}
  >
    {#snippet children(plot)}
      <g opacity="0.6" {@attach () => void (aspect = plot.width / plot.height)}>
        <CanvasLayer draw={(context) => paintDots(context, plot, dots)} />
      </g>
      <circle
        cx={plot.x(0)}
        cy={plot.y(0)}
        r={plot.x(RADIUS) - plot.x(0)}
        fill="none"
        stroke="var(--muted)"
        stroke-dasharray="3 3"
      />
      {#each arrows.toReversed() as tip (tip.name)}
        {const highlighted = $derived(selection.isHighlighted(tip.name))}
        <path
          d={arrowPath(tip, plot)}
          fill="none"
          stroke={highlighted ? HIGHLIGHT : 'var(--text)'}
          stroke-width={highlighted ? 1.75 : 1}
          opacity={highlighted ? 1 : 0.3 + 0.6 * tip.held}
        />
      {/each}
      {#each [false, true] as ticked (ticked)}
        <Points
          points={tips.filter(({ name }) => selection.isTicked(name) === ticked)}
          color="var(--muted)"
          radius={1.25}
          hollow={!ticked}
        />
      {/each}
      <Labels
        labels={arrows
          .slice(0, 3 * MAX_ARROWS)
          .map((tip) => ({ name: tip.name, ...pixelsOf(tip, plot), angle: Math.atan2(-tip.y, tip.x) }))}
        distances={[4, 16, 30, 46]}
      />
      <Lasso
        onlasso={(encloses, event) =>
          selection.highlight(
            tips.filter((tip) => encloses(pixelsOf(tip, plot))).map(({ name }) => name),
            event,
          )}
      />
    {/snippet}
  </Frame>
  <p class="hint">
    An arrow reaches the circle if these two components hold all of its feature. For such arrows, the cosine
    of the angle between two is their correlation. Events beyond the axes are drawn at the edge. Drag to
    lasso.
  </p>
</Figure>

<style>
  p {
    margin-top: 8px;
  }
</style>

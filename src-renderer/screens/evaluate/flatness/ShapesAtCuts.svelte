<script lang="ts">
  import type { Snippet } from 'svelte';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { ClassFlatness, ScoreFlatness } from '../../../../src-main/contract/runs/flatness.ts';
  import { heightRange } from '../../../marks/axes.ts';
  import { equalEdges, type Heights, heightsOf, tipsOf } from '../../../plots/bins.ts';
  import type { Curve } from '../../../plots/curves.ts';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { SERIES } from '../../../theme/colors.ts';
  import { capitalised } from '../../../theme/format.ts';
  import { spreadText } from './spread.ts';

  interface Props {
    group: ClassFlatness;
    score: ScoreFlatness;
    variable: string;
    /** The variable's place among the study's. */
    axis: number;
    /** It tells this score's plots from the other's. */
    ending: string;
    controls: Snippet;
  }

  const { group, score, variable, axis, ending, controls }: Props = $props();
  const COLORS = [SERIES[0], SERIES[1], SERIES[3]];

  const { low, high, all } = $derived(group.histograms[axis]);
  const edges = $derived(equalEdges(low, high, all.weight.length));
  const shapesOf = ({ passed }: ScoreFlatness): Heights[] =>
    passed.map((sums) => heightsOf(sums[axis], true));
  // An empty bin is drawn too, as a cut that empties one is the worst case.
  const pointsOf = ({ values, errors }: Heights): Curve['points'] =>
    values.map((y, bin) => ({ x: (edges[bin] + edges[bin + 1]) / 2, y, error: errors[bin] }));
  const curves: Curve[] = $derived([
    {
      label: 'No cut',
      color: 'var(--text)',
      mark: 'dashed',
      points: pointsOf(heightsOf(all, true)).map(({ x, y }) => ({ x, y })),
    },
    ...shapesOf(score).map((shape, cut): Curve => ({
      label: `${100 * group.efficiencies[cut]}% kept`,
      color: COLORS[cut],
      mark: 'line',
      points: pointsOf(shape),
    })),
  ]);
  // Before and after share their scale, so that they can be compared.
  const domain = $derived(
    heightRange([group.after, group.before ?? group.after].flatMap(shapesOf).flatMap(tipsOf)),
  );
</script>

<CurvesFigure
  title="{capitalised(group.name)} in {variable}{ending}"
  note={group.histograms.length === 1 ? spreadText(score) : undefined}
  {curves}
  x={{ label: axisTitle(session.analysis, variable), domain: [low, high] }}
  y={{ label: 'Fraction of events', domain }}
  {controls}
/>

<script lang="ts">
  import { extent } from 'd3';
  import type { Snippet } from 'svelte';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import {
    type ClassFlatness,
    type ScoreFlatness,
    SPREAD_EFFICIENCY,
  } from '../../../../src-main/contract/runs/flatness.ts';
  import Cells from '../../../marks/Cells.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Axis, Point, Range, Readout } from '../../../marks/plot.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { BACKGROUND, divergingColor, SIGNAL } from '../../../theme/colors.ts';
  import { capitalised, formatEstimate, formatFixed } from '../../../theme/format.ts';
  import { spreadText } from './spread.ts';

  interface Props {
    group: ClassFlatness;
    score: ScoreFlatness;
    variables: string[];
    ending: string;
    controls: Snippet;
  }

  const { group, score, variables, ending, controls }: Props = $props();
  const title = $derived(`${capitalised(group.name)} efficiency${ending}`);
  const [x, y] = $derived(
    variables.map((variable, axis): Axis => ({
      label: axisTitle(session.analysis, variable),
      domain: extent(group.cells.flatMap((ranges) => ranges[axis])) as Range,
    })),
  );
  const cells = $derived(
    group.cells.map(([across, up], at) => ({
      x: across,
      y: up,
      color: divergingColor(1.5 * (score.map[at].value - SPREAD_EFFICIENCY)),
      text: formatFixed(score.map[at].value, 2),
    })),
  );

  function hover(point: Point): Readout | null {
    const holds = ([low, high]: Range, value: number): boolean => value >= low && value <= high;
    const found = score.map[cells.findIndex((cell) => holds(cell.x, point.x) && holds(cell.y, point.y))];
    return found
      ? { rows: [{ label: 'Efficiency', value: formatEstimate(found.value, found.error) }] }
      : null;
  }
</script>

<Figure
  {title}
  note={spreadText(score)}
  {controls}
  grow
  table={() => [
    [...variables.flatMap((name) => [`${name} from`, `${name} to`]), 'efficiency', 'error'],
    ...group.cells.map((ranges, at) => [...ranges.flat(), score.map[at].value, score.map[at].error]),
  ]}
>
  <Frame
    label={title}
    {x}
    {y}
    legend={[
      { label: `Above ${SPREAD_EFFICIENCY}`, color: SIGNAL, mark: 'filled' },
      { label: `Below ${SPREAD_EFFICIENCY}`, color: BACKGROUND, mark: 'filled' },
    ]}
    {hover}
  >
    <Cells {cells} />
  </Frame>
</Figure>

<script lang="ts">
  import { line } from 'd3';
  import { getPlot, pixel, type Point } from './plot.ts';

  interface Props {
    /** A NaN leaves a gap. */
    points: readonly Point[];
    color: string;
    dashed?: boolean;
    width?: number;
  }

  const { points, color, dashed = false, width = 1.75 }: Props = $props();
  const plot = getPlot();
  const path = line<Point>(
    ({ x }) => pixel(plot.x, x),
    ({ y }) => pixel(plot.y, y),
  ).defined(({ x, y }) => Number.isFinite(x + y));
</script>

<path
  d={path(points)}
  fill="none"
  stroke={color}
  stroke-width={width}
  stroke-linejoin="round"
  stroke-dasharray={dashed ? '5 3' : undefined}
/>

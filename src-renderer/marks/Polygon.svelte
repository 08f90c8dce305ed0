<script lang="ts">
  import { getPlot, pixel, type Point } from './plot.ts';

  const { corners, color }: { corners: readonly Point[]; color: string } = $props();
  const plot = getPlot();
</script>

<polygon
  points={corners.map(({ x, y }) => `${pixel(plot.x, x)},${pixel(plot.y, y)}`).join(' ')}
  fill={color}
  fill-opacity="0.2"
/>

<script lang="ts">
  import { getPlot, pixel, type Point } from './plot.ts';

  interface Props {
    /** `error` is the half length of a vertical bar, and `xError` of a horizontal one. */
    points: readonly (Point & { error?: number; xError?: number })[];
    color: string;
    /** 0 draws the bars alone. */
    radius?: number;
    hollow?: boolean;
  }

  const { points, color, radius = 2.25, hollow = false }: Props = $props();
  const plot = getPlot();
  const at = (x: number, y: number): string => `${pixel(plot.x, x)},${pixel(plot.y, y)}`;

  const drawn = $derived(points.filter(({ x, y }) => Number.isFinite(x + y)));
  const bars = $derived(
    drawn.flatMap(({ x, y, error, xError }) => [
      error ? `M${at(x, y - error)}L${at(x, y + error)}` : '',
      xError ? `M${at(x - xError, y)}L${at(x + xError, y)}` : '',
    ]),
  );
  const circle = $derived(
    `m${-radius},0a${radius},${radius} 0 1 0 ${2 * radius},0a${radius},${radius} 0 1 0 ${-2 * radius},0`,
  );
</script>

<path d={bars.join('')} fill="none" stroke={color} />
{#if radius > 0}
  <path
    d={drawn.map(({ x, y }) => `M${at(x, y)}${circle}`).join('')}
    fill={hollow ? 'var(--surface)' : color}
    stroke={color}
  />
{/if}

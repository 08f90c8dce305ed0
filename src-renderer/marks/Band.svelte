<script lang="ts">
  import { area } from 'd3';
  import { getPlot, pixel } from './plot.ts';

  interface Slice {
    /** The position along the band. */
    at: number;
    low: number;
    high: number;
  }

  interface Props {
    slices: readonly Slice[];
    color: string;
    /** The band runs up the frame, with `low` and `high` on the horizontal axis. */
    vertical?: boolean;
    opacity?: number;
  }

  const { slices, color, vertical = false, opacity = 0.2 }: Props = $props();
  const plot = getPlot();
  const x = (slice: Slice, edge: 'low' | 'high'): number => pixel(plot.x, slice[vertical ? edge : 'at']);
  const y = (slice: Slice, edge: 'low' | 'high'): number => pixel(plot.y, slice[vertical ? 'at' : edge]);
  const path = area<Slice>()
    .defined(({ at, low, high }) => Number.isFinite(at + low + high))
    .x0((slice) => x(slice, 'low'))
    .x1((slice) => x(slice, 'high'))
    .y0((slice) => y(slice, 'low'))
    .y1((slice) => y(slice, 'high'));
</script>

<path d={path(slices)} fill={color} fill-opacity={opacity} />

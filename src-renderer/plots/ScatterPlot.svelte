<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import type { Scatter } from '../../src-main/contract/data/views.ts';
  import CanvasLayer from '../marks/CanvasLayer.svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Axis, Plot, Point, Readout } from '../marks/plot.ts';
  import { formatNumber } from '../theme/format.ts';
  import { GROUP_LOOKS } from './groups.ts';
  import { dotsOf, nearestDot, paintDots, scatterLegend } from './scatter.ts';

  interface Variable {
    /** Its place among the scatter's columns. */
    column: number;
    label: string;
    /** No title or tick labels, as inside a pair matrix. */
    bare?: boolean;
  }

  interface Props extends Pick<
    ComponentProps<typeof Frame>,
    'height' | 'leastHeight' | 'left' | 'legend' | 'onpick'
  > {
    scatter: Scatter;
    x: Variable;
    y: Variable;
  }

  const { scatter, x, y, ...frame }: Props = $props();
  const dots = $derived(dotsOf(scatter, x.column, y.column));

  function axisOf({ column, label, bare }: Variable): Axis {
    const { low, high } = scatter.ranges[column];
    return { domain: [low, high], label: bare ? undefined : label, unlabelled: bare };
  }

  function hover(at: Point, plot: Plot): Readout | null {
    const dot = nearestDot(dots, at, plot);
    if (!dot) return null;
    return {
      title: GROUP_LOOKS[dot.group].label,
      rows: [
        { label: x.label, value: formatNumber(dot.x) },
        { label: y.label, value: formatNumber(dot.y) },
        { label: 'Weight', value: formatNumber(dot.weight) },
      ],
      at: dot,
    };
  }
</script>

<Frame
  label="{y.label} against {x.label}"
  x={axisOf(x)}
  y={axisOf(y)}
  legend={scatterLegend(scatter)}
  {hover}
  {...frame}
>
  <CanvasLayer draw={(context, plot) => paintDots(context, plot, dots)} />
</Frame>

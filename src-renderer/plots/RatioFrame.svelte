<script lang="ts">
  import Frame from '../marks/Frame.svelte';
  import type { Axis } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import Rule from '../marks/Rule.svelte';
  import { type Curve, readCurves } from './curves.ts';

  interface Props {
    label: string;
    x: Axis;
    /** The same as that of the frame above. */
    left: number;
    curves: Curve[];
  }

  const { label, x, left, curves }: Props = $props();

  const spreadsWide = $derived.by(() => {
    const points = curves.flatMap((curve) => curve.points);
    return (
      points.filter(({ y, error = 0 }) => y - error > 1.75 || y + error < 0.25).length > points.length / 20
    );
  });
</script>

<Frame
  {label}
  {x}
  y={{ label: 'Ratio', ...(spreadsWide ? { domain: [0.06, 16], log: true } : { domain: [0.25, 1.75] }) }}
  {left}
  height={104}
  hover={(at, plot) => readCurves(curves, x, at, plot)}
>
  <Rule y={1} />
  {#each curves as { points, color }, index (index)}<Points {points} {color} radius={1.5} />{/each}
</Frame>

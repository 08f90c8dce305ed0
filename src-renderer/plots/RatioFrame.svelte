<script lang="ts">
  import { max } from 'd3';
  import type { ComponentProps, Snippet } from 'svelte';
  import Frame from '../marks/Frame.svelte';
  import type { Axis, Plot } from '../marks/plot.ts';
  import Points from '../marks/Points.svelte';
  import Rule from '../marks/Rule.svelte';
  import { ratioAxis, type RatioPoint, wellMeasured } from './ratio-axis.ts';

  interface Props extends Pick<ComponentProps<typeof Frame>, 'label' | 'x' | 'hover'> {
    title?: string;
    /** The same as that of the frame above. */
    left: number;
    height: number;
    curves: { points: RatioPoint[]; color: string }[];
    /** Otherwise 1 means nothing special, and the scale starts at 0. */
    aroundOne?: boolean;
    /** Further marks, behind the points. */
    children?: Snippet;
  }

  const { title = 'Ratio', curves, aroundOne = true, children: marks, ...frame }: Props = $props();
  const GUIDES = [0.8, 1.2];

  const y: Axis = $derived.by(() => {
    const points = curves.flatMap((curve) => curve.points);
    if (aroundOne) return ratioAxis(points);
    const top = max(wellMeasured(points), ({ y, error = 0 }) => y + error) ?? max(points, ({ y }) => y) ?? 0;
    return { domain: [0, top > 0 ? 1.1 * top : 2] };
  });

  function arrows(points: RatioPoint[], plot: Plot): string {
    const [low, high] = y.domain;
    return points
      .filter((point) => point.y < low || point.y > high)
      .map(({ x, y }) => `M${plot.x(x)},${y > high ? '1l3,5' : `${plot.height - 1}l3,-5`}h-6Z`)
      .join('');
  }
</script>

<Frame y={{ ...y, label: title }} {...frame}>
  {#snippet children(plot)}
    {#if aroundOne}<Rule y={1} />{/if}
    {#each aroundOne && !y.log ? GUIDES : [] as guide (guide)}<Rule
        y={guide}
        color="var(--line-strong)"
      />{/each}
    {@render marks?.()}
    <g pointer-events="none">
      {#each curves as { points, color }, index (index)}
        <Points {points} {color} radius={curves.length > 1 ? 1.5 : 2.25} />
        <path d={arrows(points, plot)} fill={color} />
      {/each}
    </g>
  {/snippet}
</Frame>

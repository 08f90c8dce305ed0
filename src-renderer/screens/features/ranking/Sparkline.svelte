<script lang="ts">
  import { max } from 'd3';
  import type { ClassHistogram } from '../../../../src-main/contract/histogram.ts';
  import { heightsOf } from '../../../plots/bins.ts';
  import { BACKGROUND, classColor, SIGNAL } from '../../../theme/colors.ts';

  const { histogram }: { histogram: ClassHistogram | null | undefined } = $props();
  const [WIDTH, HEIGHT] = [96, 20];

  const shares = $derived(
    histogram
      ? (histogram.classes ?? [histogram.signal, histogram.background]).map(
          (sums) => heightsOf(sums, true).values,
        )
      : [],
  );
  const tallest = $derived(max(shares.flat()) || 1);
  const outlines = $derived(
    shares.map((values) => {
      const steps = values.map(
        (value) => `V${HEIGHT - (Math.max(value, 0) / tallest) * (HEIGHT - 1)}h${WIDTH / values.length}`,
      );
      return `M0,${HEIGHT}${steps.join('')}V${HEIGHT}`;
    }),
  );
</script>

<svg width={WIDTH} height={HEIGHT} aria-hidden="true">
  {#if histogram?.classes}
    {#each outlines as outline, label (label)}<path
        d={outline}
        fill="none"
        stroke={classColor(label)}
      />{/each}
  {:else}
    <path d={outlines[0]} fill={SIGNAL} fill-opacity="0.55" />
    <path d={outlines[1]} fill="none" stroke={BACKGROUND} />
  {/if}
</svg>

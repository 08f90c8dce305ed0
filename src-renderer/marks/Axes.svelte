<script lang="ts">
  import type { Ticks } from './axes.ts';
  import { LABEL_GAP, type Layout, TITLE_SIZE } from './layout.ts';
  import { type Axis, getPlot } from './plot.ts';
  import Text from './Text.svelte';
  import { shorten, textWidth } from './text.ts';

  const { x, y, layout }: { x: Axis; y: Axis; layout: Layout } = $props();
  const SMALLEST_TITLE = 9;
  const plot = getPlot();
  const { width, height, left, bottom, xTicks, yTicks, upright } = $derived(layout);
  const tickLength = $derived(Math.min(width, height) < 120 ? 4 : 7);

  function marks(
    axis: Axis,
    { major, minor }: Ticks,
    draw: (value: number, length: number) => string,
  ): string {
    if (axis.categories) return '';
    const long = major.map(({ value }) => draw(value, tickLength));
    return [...long, ...minor.map((value) => draw(value, tickLength / 2))].join('');
  }

  const across = $derived(
    marks(
      x,
      xTicks,
      (value, length) => `M${Math.round(plot.x(value))},0v${length}m0,${height - length}v${-length}`,
    ),
  );
  const up = $derived(
    marks(
      y,
      yTicks,
      (value, length) => `M0,${Math.round(plot.y(value))}h${length}m${width - length},0h${-length}`,
    ),
  );

  /** A label at either end moves in rather than leave the picture. */
  function centre(value: number, text: string): number {
    const half = textWidth(text) / 2;
    return Math.max(Math.min(plot.x(value), width + 9 - half), half - left);
  }

  /** A long title gets smaller type before it loses any letter. */
  function fitted(title: string, room: number): { text: string; size: number } {
    const size = Math.max(Math.min((room - 1) / textWidth(title, 1), TITLE_SIZE), SMALLEST_TITLE);
    return { text: shorten(title, room, size), size };
  }
</script>

<path d="M0,0H{width}V{height}H0Z{across}{up}" fill="none" stroke="var(--axis)" pointer-events="none" />
<g fill="var(--muted)">
  {#each x.unlabelled ? [] : xTicks.major as { value, text } (value)}
    {#if upright}
      <Text {text} transform="translate({plot.x(value) + 4},{height + LABEL_GAP}) rotate(-90)" anchor="end" />
    {:else}
      <Text {text} x={centre(value, text)} y={height + LABEL_GAP + 10} anchor="middle" />
    {/if}
  {/each}
  {#each y.unlabelled ? [] : yTicks.major as { value, text } (value)}
    <Text {text} x={-LABEL_GAP} y={plot.y(value) + 4} anchor="end" />
  {/each}
</g>
<g fill="var(--text)">
  {#if x.label}
    <Text {...fitted(x.label, width + left)} x={width} y={height + bottom - 5} anchor="end" />
  {/if}
  {#if y.label}
    <Text
      {...fitted(y.label, height + bottom)}
      transform="translate({TITLE_SIZE + 1 - left},0) rotate(-90)"
      anchor="end"
    />
  {/if}
</g>

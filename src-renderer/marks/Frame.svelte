<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import Axes from './Axes.svelte';
  import { scaleOf } from './axes.ts';
  import { layOut } from './layout.ts';
  import Legend from './Legend.svelte';
  import { columnNamer } from './paper.svelte.ts';
  import {
    type Axis,
    getFrameMargins,
    type LegendEntry,
    MIN_DRAG,
    pixel,
    type Plot,
    type Point,
    type Readout,
    setPlot,
  } from './plot.ts';
  import Tooltip from './Tooltip.svelte';

  interface Props {
    /** What the plot shows, for screen readers. */
    label: string;
    x: Axis;
    y: Axis;
    /** In pixels. Without it the frame fills the spare height of a `.stack`. */
    height?: number;
    /** Of a frame that fills its place. */
    leastHeight?: number;
    legend?: LegendEntry[];
    /** A fixed left margin, to line up with another frame. */
    left?: number;
    /** The values at a place, given in the axes' units. The arrow keys move the place too. */
    hover?(at: Point, plot: Plot): Readout | null;
    /** Enter, or a click that ends no drag. */
    onpick?(at: Point, event: MouseEvent | KeyboardEvent): unknown;
    /** The marks, which are clipped to the frame. */
    children: Snippet<[Plot]>;
  }

  const {
    label,
    x: givenX,
    y: givenY,
    height,
    leastHeight = 180,
    legend = [],
    left,
    hover,
    onpick,
    children,
  }: Props = $props();
  const KEY_STEPS = 40;
  /** What a frame that fills its place counts as, beside those of a fixed height, where a saved size is shared out. */
  const USUAL_HEIGHT = 300;
  const id = $props.id();
  const size = $state({ width: 0, height: 0 });
  let holder: HTMLElement;
  let cursor = $state<Point | null>(null);
  let press = { x: 0, y: 0, dragged: false };

  const nameOf = columnNamer();
  const titled = (axis: Axis): Axis => ({
    ...axis,
    label: axis.label && nameOf(axis.label),
    categories: axis.categories?.map(nameOf),
  });
  const x = $derived(titled(givenX));
  const y = $derived(titled(givenY));
  const layout = $derived(layOut({ x, y, legend, left, ...size }));

  const margins = getFrameMargins();
  onMount(() => {
    const margin = {
      id,
      get left() {
        return layout.left;
      },
    };
    margins?.push(margin);
    return () =>
      margins?.splice(
        margins.findIndex((other) => other.id === id),
        1,
      );
  });
  const xScale = $derived(scaleOf(x, [0, layout.width]));
  const yScale = $derived(scaleOf(y, [layout.height, 0]));

  const inside = ({ x, y }: Point): Point => ({
    x: Math.max(Math.min(x, layout.width), 0),
    y: Math.max(Math.min(y, layout.height), 0),
  });
  const valuesAt = ({ x, y }: Point): Point => ({ x: xScale.invert(x), y: yScale.invert(y) });

  function inWindow({ x, y }: Point): Point {
    const box = holder.getBoundingClientRect();
    return { x: box.left + layout.left + x, y: box.top + layout.top + y };
  }

  const plot: Plot = setPlot({
    get x() {
      return xScale;
    },
    get y() {
      return yScale;
    },
    get width() {
      return layout.width;
    },
    get height() {
      return layout.height;
    },
    get cursor() {
      return cursor;
    },
    locate({ clientX, clientY }) {
      const origin = inWindow({ x: 0, y: 0 });
      return inside({ x: clientX - origin.x, y: clientY - origin.y });
    },
  });

  const readout = $derived(cursor && hover?.(valuesAt(cursor), plot));

  /** In pixels: a whole number of categories, or of pixels. A fine step is one of them. */
  function keyStep({ categories, domain }: Axis, length: number, fine: boolean): number {
    const unit = categories ? length / Math.abs(domain[1] - domain[0]) : 1;
    return unit * (fine ? 1 : Math.ceil(length / KEY_STEPS / unit));
  }

  function onpointermove(event: PointerEvent): void {
    cursor = event.buttons ? null : plot.locate(event);
    if (event.buttons && Math.hypot(event.x - press.x, event.y - press.y) >= MIN_DRAG) press.dragged = true;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    if (event.key === 'Enter' && cursor) onpick?.(valuesAt(cursor), event);
    const right = Number(event.key === 'ArrowRight') - Number(event.key === 'ArrowLeft');
    const down = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
    if (!right && !down) return;
    event.preventDefault();
    const from = cursor ?? { x: layout.width / 2, y: layout.height / 2 };
    cursor = inside({
      x: from.x + right * keyStep(x, layout.width, event.shiftKey),
      y: from.y + down * keyStep(y, layout.height, event.shiftKey),
    });
  }
</script>

<div
  data-frame
  style:--share={height ?? USUAL_HEIGHT}
  style:--least="{y.categories
    ? Math.min(y.categories.length, 30) * 12 + 48
    : Math.min(height ?? leastHeight, 104)}px"
  class={{ fills: !height }}
  style:height={height && `${height}px`}
  style:min-height={height ? undefined : `${leastHeight}px`}
  bind:this={holder}
  bind:clientWidth={size.width}
  bind:clientHeight={size.height}
>
  {#if size.width > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the arrow keys read it) -->
    <svg
      data-plot
      role="figure"
      aria-label={label}
      tabindex={hover ? 0 : undefined}
      {...size}
      {onkeydown}
      onblur={() => (cursor = null)}
    >
      <g transform="translate({layout.left + 0.5},0.5)"><Legend entries={layout.legend} /></g>
      <g transform="translate({layout.left + 0.5},{layout.top + 0.5})">
        <clipPath {id}><rect width={layout.width} height={layout.height} /></clipPath>
        <g
          role="presentation"
          clip-path="url(#{id})"
          class={['marks', { pickable: onpick }]}
          onpointerdown={({ x, y }) => (press = { x, y, dragged: false })}
          {onpointermove}
          onpointerleave={() => (cursor = null)}
          onclick={(event) => press.dragged || onpick?.(valuesAt(plot.locate(event)), event)}
        >
          <rect data-screen-only width={layout.width} height={layout.height} fill="transparent" />
          {@render children(plot)}
          {#if readout?.at}
            {const { x, y } = $derived(readout.at)}
            <g data-screen-only fill="none" stroke="var(--muted)" pointer-events="none">
              {#if x !== undefined && y !== undefined}
                <circle cx={pixel(xScale, x)} cy={pixel(yScale, y)} r="5" />
              {:else if x !== undefined}
                <path d="M{pixel(xScale, x)},0v{layout.height}" opacity="0.5" />
              {:else if y !== undefined}
                <path d="M0,{pixel(yScale, y)}h{layout.width}" opacity="0.5" />
              {/if}
            </g>
          {/if}
        </g>
        <Axes {x} {y} {layout} />
      </g>
    </svg>
  {/if}
  {#if cursor && readout}<Tooltip {readout} near={inWindow(cursor)} />{/if}
</div>

<style>
  div {
    position: relative;
    flex: none;
    min-width: 0;
  }

  .fills {
    flex: 1;
  }

  svg {
    position: absolute;
    border-radius: 4px;
  }

  svg:focus:not(:focus-visible) {
    outline: none;
  }

  .pickable {
    cursor: pointer;
  }
</style>

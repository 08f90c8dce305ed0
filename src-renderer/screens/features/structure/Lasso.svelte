<script lang="ts">
  import { polygonContains } from 'd3';
  import KeyedBox from '../../../marks/KeyedBox.svelte';
  import { getPlot, type Point } from '../../../marks/plot.ts';

  interface Props {
    /** False leaves drags to what lies below. The keyboard can still draw a box. */
    drags?: boolean;
    /** `encloses` takes the frame's pixels. */
    onlasso(encloses: (point: Point) => boolean, event: MouseEvent | KeyboardEvent): unknown;
  }

  const { drags = true, onlasso }: Props = $props();
  const MIN_CORNERS = 4;
  const plot = getPlot();
  let corners = $state.raw<[number, number][]>([]);

  function extend(event: PointerEvent): void {
    const { x, y } = plot.locate(event);
    corners = [...corners, [x, y]];
  }

  function start(event: PointerEvent & { currentTarget: Element }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    extend(event);
  }

  function finish(event: PointerEvent): void {
    const loop = corners;
    corners = [];
    if (loop.length >= MIN_CORNERS) onlasso(({ x, y }) => polygonContains(loop, [x, y]), event);
  }

  function box(from: Point, to: Point, event: KeyboardEvent): unknown {
    return onlasso(({ x, y }) => (x - from.x) * (x - to.x) <= 0 && (y - from.y) * (y - to.y) <= 0, event);
  }
</script>

<KeyedBox onbox={box} />
<g data-screen-only>
  {#if corners.length > 0}<path
      d="M{corners.join('L')}Z"
      fill="var(--selected)"
      stroke="var(--accent)"
    />{/if}
  <rect
    role="presentation"
    width={plot.width}
    height={plot.height}
    fill="transparent"
    cursor="crosshair"
    pointer-events={drags ? undefined : 'none'}
    onpointerdown={start}
    onpointermove={(event) => corners.length > 0 && extend(event)}
    onpointerup={finish}
    onpointercancel={() => (corners = [])}
  />
</g>

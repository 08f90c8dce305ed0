<script lang="ts">
  import { polygonContains } from 'd3';
  import { getPlot, type Point } from '../../../marks/plot.ts';

  /** A loop drawn by dragging. `encloses` takes the frame's pixels. */
  const { onlasso }: { onlasso(encloses: (point: Point) => boolean, event: MouseEvent): unknown } = $props();
  const FEWEST_CORNERS = 4;
  const plot = getPlot();
  let corners = $state.raw<[number, number][]>([]);
  let drawn = false;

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
    drawn = loop.length >= FEWEST_CORNERS;
    if (drawn) onlasso(({ x, y }) => polygonContains(loop, [x, y]), event);
  }
</script>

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
    onpointerdown={start}
    onpointermove={(event) => corners.length > 0 && extend(event)}
    onpointerup={finish}
    onpointercancel={() => (corners = [])}
    onclick={(event) => drawn && event.stopPropagation()}
  />
</g>

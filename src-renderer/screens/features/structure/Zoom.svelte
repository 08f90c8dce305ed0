<script lang="ts">
  import { select, zoom, zoomIdentity } from 'd3';
  import { onFrame } from '../../../marks/frame-events.ts';
  import { getPlot } from '../../../marks/plot.ts';
  import { magnified, type Zoomed } from './zoom.ts';

  interface Props {
    zoomed: Zoomed;
    most: number;
    /** The picture cannot be moved off the frame's edges, or shrunk within them. */
    bounded?: boolean;
    /** Whether a press starts to move the picture. */
    pans?(event: MouseEvent): boolean;
  }

  /** Zooms with the wheel, a pinch, or + and − at the frame's cursor, and moves with a drag. */
  let { zoomed = $bindable(), most, bounded = false, pans = () => true }: Props = $props();
  const plot = getPlot();

  const behaviour = $derived.by(() => {
    const { width, height } = plot;
    const frame: [[number, number], [number, number]] = [
      [0, 0],
      [width, height],
    ];
    const free = zoom<SVGRectElement, unknown>()
      .extent(frame)
      .scaleExtent([bounded ? 1 : 0.3, most])
      .clickDistance(3)
      .filter(
        (event: MouseEvent) =>
          event.type === 'wheel' || (event.type !== 'dblclick' && !event.button && pans(event)),
      )
      .on('zoom', ({ transform: { k, x, y }, sourceEvent }) => {
        if (sourceEvent) zoomed = { k, x: x / width, y: y / height };
      });
    return bounded ? free.translateExtent(frame) : free;
  });

  function onkeydown({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    const factor = { '+': 2, '=': 2, '-': 0.5 }[key];
    if (!factor || ctrlKey || metaKey) return;
    const { cursor, width, height } = plot;
    zoomed = magnified(
      zoomed,
      factor,
      most,
      cursor ? { x: cursor.x / width, y: cursor.y / height } : undefined,
    );
  }

  function follow(surface: SVGRectElement): void {
    const { k, x, y } = zoomed;
    // d3 keeps its own copy of the zoom on the element, which a button or a resize leaves behind.
    select(surface).property('__zoom', zoomIdentity.translate(x * plot.width, y * plot.height).scale(k));
  }
</script>

<rect
  data-screen-only
  width={plot.width}
  height={plot.height}
  fill="transparent"
  {@attach (surface: SVGRectElement) => void select(surface).call(behaviour)}
  {@attach follow}
  {@attach onFrame('keydown', onkeydown)}
/>

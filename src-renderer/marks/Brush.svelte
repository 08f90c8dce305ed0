<script lang="ts">
  import KeyedBox from './KeyedBox.svelte';
  import { getPlot, MIN_DRAG, type Range } from './plot.ts';

  /** Drags out a range of the horizontal axis. An end dragged to the frame's edge is infinite. */
  const { onbrush }: { onbrush(range: Range, event: MouseEvent | KeyboardEvent): unknown } = $props();
  const plot = getPlot();
  let drag = $state<{ from: number; to: number } | null>(null);

  function start(event: PointerEvent & { currentTarget: Element }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { x } = plot.locate(event);
    drag = { from: x, to: x };
  }

  function finish(event: PointerEvent): unknown {
    const dragged = drag;
    drag = null;
    return dragged && select(dragged.from, dragged.to, event);
  }

  function select(from: number, to: number, event: MouseEvent | KeyboardEvent): unknown {
    const [low, high] = [Math.min(from, to), Math.max(from, to)];
    if (high - low < MIN_DRAG) return;
    return onbrush(
      [low > 0 ? plot.x.invert(low) : -Infinity, high < plot.width ? plot.x.invert(high) : Infinity],
      event,
    );
  }
</script>

<KeyedBox across onbox={(from, to, event) => select(from.x, to.x, event)} />
<g data-screen-only>
  {#if drag}
    <rect
      x={Math.min(drag.from, drag.to)}
      width={Math.abs(drag.to - drag.from)}
      height={plot.height}
      fill="var(--selected)"
      stroke="var(--accent)"
    />
  {/if}
  <rect
    role="presentation"
    width={plot.width}
    height={plot.height}
    fill="transparent"
    cursor="crosshair"
    onpointerdown={start}
    onpointermove={(event) => drag && (drag.to = plot.locate(event).x)}
    onpointerup={finish}
    onpointercancel={() => (drag = null)}
  />
</g>

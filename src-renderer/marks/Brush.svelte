<script lang="ts">
  import KeyedBox from './KeyedBox.svelte';
  import { getPlot, type Range } from './plot.ts';

  /** Drags out a range of the horizontal axis. An end dragged to the frame's edge is infinite. */
  const { onbrush }: { onbrush(range: Range): unknown } = $props();
  const SHORTEST_DRAG = 4;
  const plot = getPlot();
  let drag = $state<{ from: number; to: number } | null>(null);

  function start(event: PointerEvent & { currentTarget: Element }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { x } = plot.locate(event);
    drag = { from: x, to: x };
  }

  function finish(): unknown {
    const dragged = drag;
    drag = null;
    return dragged && select(dragged.from, dragged.to);
  }

  function select(from: number, to: number): unknown {
    const [low, high] = [Math.min(from, to), Math.max(from, to)];
    if (high - low < SHORTEST_DRAG) return;
    return onbrush([
      low > 0 ? plot.x.invert(low) : -Infinity,
      high < plot.width ? plot.x.invert(high) : Infinity,
    ]);
  }
</script>

<KeyedBox across onbox={(from, to) => select(from.x, to.x)} />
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

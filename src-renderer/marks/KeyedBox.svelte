<script lang="ts">
  import { onFrame } from './frame-events.ts';
  import { getPlot, type Point } from './plot.ts';

  interface Props {
    /** It selects a range of the horizontal axis, whatever the height. */
    across?: boolean;
    /** Two opposite corners, in the frame's pixels. */
    onbox(from: Point, to: Point, event: KeyboardEvent): unknown;
  }

  /** The keyboard's way to drag: Space at one corner, the frame's arrow keys, and Space again. */
  const { across = false, onbox }: Props = $props();
  const plot = getPlot();
  let anchor = $state.raw<Point | null>(null);
  const cursor = $derived(plot.cursor ?? { x: plot.width / 2, y: plot.height / 2 });

  function onkeydown(event: KeyboardEvent): unknown {
    if (event.key !== ' ' && !(event.key === 'Escape' && anchor)) return;
    event.preventDefault();
    const from = anchor;
    anchor = from ? null : cursor;
    return from && event.key === ' ' && onbox(from, cursor, event);
  }
</script>

<g
  data-screen-only
  pointer-events="none"
  {@attach onFrame('keydown', onkeydown)}
  {@attach onFrame('blur', () => (anchor = null))}
>
  {#if anchor}
    {const [top, bottom] = $derived(across ? [0, plot.height] : [anchor.y, cursor.y])}
    <path
      d="M{anchor.x},{top}H{cursor.x}V{bottom}H{anchor.x}Z"
      fill="var(--selected)"
      stroke="var(--accent)"
    />
  {/if}
  <g class="keys">
    <path d="M{cursor.x - 5},{cursor.y}h10m-5,-5v10" stroke="var(--accent)" stroke-width="1.5" />
    <text x="10" y="20">The arrow keys move, and Space {anchor ? 'ends the' : 'starts a'} selection</text>
  </g>
</g>

<style>
  :global(svg:not(:focus-visible)) .keys {
    display: none;
  }

  text {
    fill: var(--accent);
    stroke: var(--surface);
    stroke-width: 4;
    paint-order: stroke;
  }
</style>

<script lang="ts" module>
  /** A position on the horizontal axis that the user can move. */
  export interface Movable {
    label: string;
    x: number;
    /** The position in words. */
    text: string;
    move(x: number): void;
    /** By arrow keys: a signed number of its own steps. */
    nudge(steps: number): void;
    release(): unknown;
  }
</script>

<script lang="ts">
  import Interactive from '../controls/Interactive.svelte';
  import { getPlot, pixel } from './plot.ts';
  import Rule from './Rule.svelte';

  const { movable, labelled = true }: { movable: Movable; labelled?: boolean } = $props();
  const STEPS: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageDown: -25,
    PageUp: 25,
  };
  const plot = getPlot();
  const at = $derived(Math.round(Math.max(Math.min(pixel(plot.x, movable.x), plot.width), 0)));

  function onpointermove(event: PointerEvent & { currentTarget: Element }): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      movable.move(plot.x.invert(plot.locate(event).x));
  }

  function onkeydown(event: KeyboardEvent): void {
    const steps = STEPS[event.key];
    if (!steps) return;
    event.preventDefault();
    movable.nudge(event.shiftKey ? steps * 10 : steps);
  }
</script>

<Rule x={plot.x.invert(at)} color="var(--text)" label={labelled ? movable.text : undefined} />
<Interactive>
  <g
    data-screen-only
    role="slider"
    tabindex="0"
    aria-label={movable.label}
    aria-valuenow={movable.x}
    aria-valuetext={movable.text}
    transform="translate({at},0)"
    onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
    {onpointermove}
    onclick={(event) => event.stopPropagation()}
    onlostpointercapture={() => movable.release()}
    {onkeydown}
    onkeyup={({ key }) => STEPS[key] && movable.release()}
  >
    <rect x="-10" width="20" height={plot.height} fill="transparent" />
    <rect class="grip" x="-5" y={plot.height / 2 - 12} width="10" height="24" rx="5" />
    <path d="M-1,{plot.height / 2 - 5}v10m2,0v-10" stroke="var(--muted)" stroke-width="0.75" />
  </g>
</Interactive>

<style>
  g {
    outline: none;
    cursor: ew-resize;
    touch-action: none;
  }

  .grip {
    fill: var(--raised);
    stroke: var(--axis);
  }

  g:is(:hover, :focus-visible) .grip {
    stroke: var(--accent);
    stroke-width: 2;
  }
</style>

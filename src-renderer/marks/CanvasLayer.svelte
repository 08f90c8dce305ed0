<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { getPlot, type Plot } from './plot.ts';

  /** `draw` works in the frame's pixels, and runs again when any state that it reads changes. */
  const { draw }: { draw(context: CanvasRenderingContext2D, plot: Plot): void } = $props();
  const plot = getPlot();

  function paint(canvas: HTMLCanvasElement): void {
    // Never below two, so that a saved figure is sharp.
    const density = Math.max(devicePixelRatio.current ?? 1, 2);
    canvas.width = plot.width * density;
    canvas.height = plot.height * density;
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    context.scale(density, density);
    draw(context, plot);
  }
</script>

<foreignObject width={plot.width} height={plot.height} pointer-events="none">
  <canvas {@attach paint}></canvas>
</foreignObject>

<style>
  canvas {
    display: block;
    width: 100%;
    height: 100%;
  }
</style>

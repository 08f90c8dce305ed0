<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { onPaper, PRINT_DENSITY } from './paper.svelte.ts';
  import { getPlot, type Plot } from './plot.ts';

  interface Props {
    /** It works in the frame's pixels, and runs again when any state that it reads changes. */
    draw(context: CanvasRenderingContext2D, plot: Plot): void;
    /** The picture is moving, or has no detail finer than the screen's, so it need not be sharp on paper. */
    draft?: boolean;
  }

  const { draw, draft = false }: Props = $props();
  const plot = getPlot();

  function paint(canvas: HTMLCanvasElement): void {
    const density = Math.max(devicePixelRatio.current ?? 1, draft ? 1 : onPaper() ? PRINT_DENSITY : 2);
    const [width, height] = [plot.width, plot.height].map((length) => Math.floor(length * density));
    // Setting a size allocates the picture again, even if it is the same.
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    context.reset();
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

<script lang="ts">
  import Cells, { type Cell } from '../../marks/Cells.svelte';
  import { getPlot, type Range } from '../../marks/plot.ts';
  import { HIGHLIGHT_WASH } from './colors.ts';
  import { selection } from './workbench.svelte.ts';

  /** Shades the highlighted features of a plot that has `names` one unit apart on one axis, from `first` on. */
  const {
    names,
    along,
    first = 0,
  }: { names: readonly string[]; along: 'x' | 'y'; first?: number } = $props();
  const plot = getPlot();

  const cells = $derived(
    names.flatMap((name, at): Cell[] => {
      if (!selection.isHighlighted(name)) return [];
      const whole = { x: plot.x.domain() as Range, y: plot.y.domain() as Range };
      return [{ ...whole, [along]: [first + at - 0.5, first + at + 0.5], color: HIGHLIGHT_WASH }];
    }),
  );
</script>

<g data-screen-only><Cells {cells} /></g>

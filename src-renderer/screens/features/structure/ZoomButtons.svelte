<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import Button from '../../../controls/Button.svelte';
  import { UNZOOMED, type Zoomed } from './Zoom.svelte';

  let { zoomed = $bindable(), most }: { zoomed: Zoomed; most: number } = $props();

  function magnify(): void {
    const { k, x, y } = zoomed;
    const factor = Math.min(2, most / k);
    zoomed = { k: k * factor, x: 0.5 + (x - 0.5) * factor, y: 0.5 + (y - 0.5) * factor };
  }
</script>

<Button kind="quiet" small icon={ZoomIn} label="Zoom in" disabled={zoomed.k >= most} onclick={magnify} />
<Button kind="quiet" small icon={Maximize} label="Show all" onclick={() => (zoomed = UNZOOMED)} />

<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import Button from '../../../controls/Button.svelte';
  import { magnified, UNZOOMED, type Zoomed } from './zoom.ts';

  let { zoomed = $bindable(), most }: { zoomed: Zoomed; most: number } = $props();
</script>

<Button
  kind="quiet"
  small
  icon={ZoomIn}
  label="Zoom in"
  title="Zoom in. In the plot, + and − zoom at the cursor."
  disabled={zoomed.k >= most}
  onclick={() => (zoomed = magnified(zoomed, 2, most))}
/>
<Button kind="quiet" small icon={Maximize} label="Show all" onclick={() => (zoomed = UNZOOMED)} />

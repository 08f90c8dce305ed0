<script lang="ts">
  import { range } from 'd3';

  interface Props {
    /** The path to fill, which lies within `width` and `height` of the origin. */
    outline: string;
    width: number;
    height: number;
    color: string;
  }

  const { outline, width, height, color }: Props = $props();
  const id = $props.id();
  const lines = $derived(range(0, width + height, 6).map((start) => `M${start},0l${-height},${height}`));
</script>

<!-- Clipped lines, as a pattern fill would blur in a PDF. -->
<clipPath {id}><path d={outline} /></clipPath>
<path d={lines.join('')} clip-path="url(#{id})" stroke={color} stroke-opacity="0.55" stroke-width="0.8" />

<script lang="ts">
  /** `color` is any CSS background. */
  const { label, color }: { label: string; color: string } = $props();
</script>

<i role="img" aria-label={label} title={label} style:background={color}></i>

<style>
  i {
    display: inline-block;
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
  }
</style>

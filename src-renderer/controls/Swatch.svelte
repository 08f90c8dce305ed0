<script lang="ts">
  const { color = 'transparent' }: { color?: string } = $props();
</script>

<i style:background={color}></i>

<style>
  i {
    display: inline-block;
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }
</style>

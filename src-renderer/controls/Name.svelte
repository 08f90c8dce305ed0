<script lang="ts">
  const { text, title }: { text: string; title?: string } = $props();
  const split = $derived(text.replace(/[ _][^ _]{1,6}$/, '').length);
</script>

<!-- Where it does not fit it keeps its last word, which is what tells "ttbar_train" from "ttbar_test". -->
<span class="whole" title={title ?? text}>
  <span class="truncate">{text.slice(0, split)}</span><span>{text.slice(split)}</span>
</span>

<style>
  .whole {
    display: flex;
    min-width: 0;
    font-variant-numeric: normal;
    white-space: pre;
  }
</style>

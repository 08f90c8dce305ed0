<script lang="ts">
  /** A fact with no text is left out. */
  const { facts }: { facts: [name: string, text: string | null | undefined | false][] } = $props();
</script>

<dl>
  {#each facts.filter(([, text]) => text) as [name, text], index (index)}
    <dt class="muted">{name}</dt>
    <dd>{text}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 180px minmax(0, 1fr);
    gap: 4px 12px;
    overflow-wrap: anywhere;
  }

  dd {
    white-space: pre-line;
  }
</style>

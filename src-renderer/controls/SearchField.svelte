<script lang="ts" module>
  /** Whether the text holds every word of the search, in any case. */
  export function matches(text: string, search: string): boolean {
    const lower = text.toLowerCase();
    return search
      .toLowerCase()
      .split(' ')
      .every((word) => lower.includes(word));
  }
</script>

<script lang="ts">
  import Search from '@lucide/svelte/icons/search';

  let { value = $bindable(), label }: { value: string; label: string } = $props();
</script>

<label>
  <Search size={14} />
  <input class="input" type="search" aria-label={label} placeholder={label} spellcheck="false" bind:value />
</label>

<style>
  label {
    position: relative;
    display: flex;
    flex: 0 1 220px;
    align-items: center;
    min-width: 96px;
    max-height: var(--control-height);
  }

  label > :global(svg) {
    position: absolute;
    left: 8px;
    color: var(--faint);
  }

  input {
    width: 100%;
    padding-left: 28px;
  }
</style>

<script lang="ts">
  import { droppedPaths } from '../session/files.svelte.ts';
  import { openPaths } from './saving.ts';

  let hovering = $state(false);

  function ondragover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    // A part of a screen that takes files for itself has already accepted the drag.
    hovering = !event.defaultPrevented;
    event.preventDefault();
  }

  async function ondrop(event: DragEvent): Promise<void> {
    hovering = false;
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    await openPaths(await droppedPaths(event.dataTransfer.files));
  }
</script>

<svelte:window
  {ondragover}
  {ondrop}
  ondragleave={({ relatedTarget }) => (hovering &&= relatedTarget !== null)}
/>

{#if hovering}<div><strong>Drop to open</strong></div>{/if}

<style>
  div {
    position: fixed;
    inset: 8px;
    z-index: 20;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: var(--selected);
    pointer-events: none;
  }

  strong {
    padding: 8px 16px;
    border-radius: var(--radius);
    background: var(--accent);
    color: var(--on-accent);
  }
</style>

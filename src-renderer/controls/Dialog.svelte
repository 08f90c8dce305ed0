<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  interface Props {
    title: string;
    /** The dialog is open for as long as it is mounted, so this should unmount it. */
    onclose(): void;
    width?: number;
    footer?: Snippet;
    children: Snippet;
  }

  const { title, onclose, width = 560, footer, children }: Props = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    return () => opener?.focus();
  }
</script>

<dialog aria-label={title} style:width="{width}px" {onclose} {@attach open}>
  <h2 class="truncate">{title}</h2>
  <div class="body stack">{@render children()}</div>
  {#if footer}<footer class="row">{@render footer()}</footer>{/if}
  <span class="close"><Button kind="quiet" icon={X} label="Close" onclick={onclose} /></span>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    max-width: calc(100vw - 48px);
    max-height: calc(100vh - 48px);
    margin: auto;
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: 10px;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
  }

  dialog::backdrop {
    background: #0a0d1466;
  }

  h2 {
    flex: none;
    padding: 12px 48px 8px 16px;
    font-size: 15px;
  }

  .body {
    overflow: auto;
    padding: 4px 16px 16px;
  }

  footer {
    justify-content: flex-end;
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }

  .close {
    position: absolute;
    top: 8px;
    right: 8px;
  }
</style>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '../controls/Button.svelte';
  import { notices } from '../controls/notices.svelte.ts';

  /** Showing it anew lifts it above any open dialog. */
  function raise(list: HTMLElement): void {
    list.togglePopover(false);
    list.togglePopover(notices.all.length > 0);
  }
</script>

<div class="list" popover="manual" {@attach raise}>
  {#each notices.all as notice (notice)}
    <div class="notice" role={notice.error ? 'alert' : 'status'}>
      <p class="grow">{notice.message}</p>
      <Button kind="quiet" small icon={X} label="Dismiss" onclick={() => notices.dismiss(notice)} />
    </div>
  {/each}
</div>

<style>
  .list {
    inset: auto 16px 36px auto;
    overflow: visible;
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
  }

  .notice {
    display: flex;
    gap: 8px;
    width: 400px;
    margin-top: 8px;
    padding: 8px 8px 8px 12px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  [role='alert'] {
    border-color: var(--danger);
  }

  p {
    padding-top: 2px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>

<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Button from '../../controls/Button.svelte';
  import { capitalised, formatCount } from '../../theme/format.ts';

  interface Props {
    /** In the plural. */
    what: string;
    offset: number;
    size: number;
    total: number;
    onturn(offset: number): unknown;
  }

  const { what, offset, size, total, onturn }: Props = $props();
</script>

{#if total > size}
  <div class="row">
    <span class="hint number">
      {capitalised(what)}
      {formatCount(offset + 1)}–{formatCount(Math.min(offset + size, total))} of {formatCount(total)}
    </span>
    <Button
      small
      kind="quiet"
      icon={ChevronLeft}
      label="Previous {what}"
      disabled={offset === 0}
      onclick={() => onturn(Math.max(offset - size, 0))}
    />
    <Button
      small
      kind="quiet"
      icon={ChevronRight}
      label="Next {what}"
      disabled={offset + size >= total}
      onclick={() => onturn(offset + size)}
    />
  </div>
{/if}

<style>
  div {
    gap: 2px;
    margin-left: 8px;
  }
</style>

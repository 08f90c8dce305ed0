<script lang="ts">
  /** A null fraction is unknown. */
  const { label, fraction }: { label: string; fraction: number | null } = $props();
  const percent = $derived(fraction === null ? undefined : Math.round(fraction * 100));
</script>

<span class="track" role="progressbar" aria-label={label} aria-valuenow={percent}>
  <span class={{ unknown: fraction === null }} style:width="{percent ?? 30}%"></span>
</span>

<style>
  span {
    display: block;
    height: 4px;
    border-radius: 2px;
  }

  .track {
    flex: none;
    width: var(--bar-width, 120px);
    overflow: hidden;
    background: var(--line);
  }

  .track span {
    background: var(--accent);
    transition: width 0.15s linear;
  }

  .unknown {
    animation: sweep 1.2s linear infinite;
  }

  @keyframes sweep {
    from {
      translate: -100%;
    }

    to {
      translate: 340%;
    }
  }
</style>

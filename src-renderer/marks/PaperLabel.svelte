<script lang="ts">
  import { runConditions } from '../../src-main/contract/figures.ts';
  import { RIGHT_MARGIN } from './layout.ts';
  import { getFigureSettings } from './paper.svelte.ts';
  import Text from './Text.svelte';
  import { textWidth } from './text.ts';

  /** The experiment's label, above the plots. It starts `left` pixels in, where their first frame does. */
  const { left = 0 }: { left?: number } = $props();
  const settings = getFigureSettings();
  const [NAME_SIZE, STATUS_SIZE, LINE, GAP] = [16, 12, 16, 5];
  /** Bold type is at most this much wider. */
  const BOLD = 1.06;
  let width = $state(0);

  const { experiment, status } = $derived(settings.style);
  const conditions = $derived(runConditions(settings.style));
  const statusAt = $derived(left + (experiment ? BOLD * textWidth(experiment, NAME_SIZE) + GAP : 0));
  const statusEnd = $derived(statusAt + textWidth(status, STATUS_SIZE));
  const wraps = $derived(statusEnd + 2 * GAP + textWidth(conditions) > width - RIGHT_MARGIN);
  const baseline = $derived(wraps && conditions ? 2 * LINE : LINE);
</script>

{#if experiment || status || conditions}
  <div bind:clientWidth={width} style:height="{baseline + 4}px">
    <svg data-plot role="note" aria-label="Label" width={Math.max(width, statusEnd)} height={baseline + 4}>
      <g fill="var(--text)">
        {#if experiment}<Text text={experiment} x={left} y={LINE} size={NAME_SIZE} font-weight="600" />{/if}
        {#if status}<Text text={status} x={statusAt} y={LINE} size={STATUS_SIZE} />{/if}
        {#if conditions}
          <Text
            text={conditions}
            x={wraps ? left : width - RIGHT_MARGIN}
            y={baseline}
            anchor={wraps ? 'start' : 'end'}
          />
        {/if}
      </g>
    </svg>
  </div>
{/if}

<style>
  div {
    flex: none;
  }

  svg {
    position: absolute;
  }
</style>

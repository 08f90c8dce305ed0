<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import type { Interval } from '../../../../src-main/contract/mass-window.ts';
  import Button from '../../../controls/Button.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import NumberField from '../../../controls/NumberField.svelte';

  interface Props {
    label: string;
    interval: Interval;
    oncommit(interval: Interval): unknown;
    onremove?(): unknown;
  }

  const { label, interval, oncommit, onremove }: Props = $props();

  /** It is on its way to the analysis, and the other end may be typed meanwhile. */
  let sent: Interval | undefined;

  async function commit(side: number, end: number): Promise<void> {
    const moved = (sent ?? interval).with(side, end) as Interval;
    if (!(moved[0] < moved[1])) throw new InputError('Make the start lower than the end.');
    sent = moved;
    try {
      await oncommit(moved);
    } finally {
      if (sent === moved) sent = undefined;
    }
  }
</script>

<Labelled {label}>
  {#if onremove}<Button
      small
      kind="quiet"
      icon={X}
      label="Remove the {label.toLowerCase()}"
      onclick={onremove}
    />{/if}
  <NumberField
    small
    width={64}
    label="{label} start"
    value={interval[0]}
    oncommit={(low) => commit(0, low)}
  />
  <NumberField
    small
    width={64}
    label="{label} end"
    value={interval[1]}
    oncommit={(high) => commit(1, high)}
  />
</Labelled>

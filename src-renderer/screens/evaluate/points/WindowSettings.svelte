<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { cumsum, sum } from 'd3';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import {
    type Interval,
    type MassWindow,
    withSideband,
    withWindow,
  } from '../../../../src-main/contract/mass-window.ts';
  import Button from '../../../controls/Button.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Section from '../../../controls/Section.svelte';
  import { draggedInterval, edgesOf } from '../../../plots/bins.ts';
  import { call } from '../../../session/client.ts';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ColumnPicker from '../../data/ColumnPicker.svelte';
  import { singleNumbers } from '../../data/columns.ts';
  import ExpressionField from '../../data/ExpressionField.svelte';

  /** A new window holds all but this share of the signal on either side. */
  const TAIL = 0.05;
  const { window } = $derived(session.analysis.evaluation);
  const marked = $derived(typeof window === 'object' ? window : undefined);
  const mark = (own?: MassWindow | string): Promise<void> => editEvaluation({ window: own });
  // Another end may have been typed so recently that it is not on show yet.
  const change = (edit: (own: MassWindow) => MassWindow): Promise<void> =>
    editEvaluation(({ window: now }) => (typeof now === 'object' ? { window: edit(now) } : {}));

  async function start(variable: string): Promise<void> {
    const [histogram] = await call('histograms', { columns: [variable], bins: 100 });
    if (!histogram) throw new InputError(`${variable} has no values.`);
    const [edges, { weight }] = [edgesOf(histogram), histogram.signal];
    const binOf = (share: number): number =>
      cumsum(weight).findIndex((below) => below >= share * sum(weight));
    const central: Interval = [edges[binOf(TAIL)], edges[binOf(1 - TAIL) + 1]];
    await mark({
      variable,
      window: draggedInterval(central, [histogram.low, histogram.high]),
      sidebands: [],
    });
  }

  /** They start half the window's width away from it, and are as wide as that. */
  function withSidebands(own: MassWindow): MassWindow {
    const [low, high] = own.window;
    const at = (end: number, halves: number): number =>
      Number((end + (halves * (high - low)) / 2).toPrecision(12));
    return {
      ...own,
      sidebands: [
        [at(low, -2), at(low, -1)],
        [at(high, 1), at(high, 2)],
      ],
    };
  }

  const without = (own: MassWindow, index: number): MassWindow => ({
    ...own,
    sidebands: own.sidebands.toSpliced(index, 1),
  });

  function withEnd([low, high]: Interval, side: number, end: number): Interval {
    const interval: Interval = side === 0 ? [end, high] : [low, end];
    if (interval[0] < interval[1]) return interval;
    throw new InputError('Make the start lower than the end.');
  }
</script>

{#snippet range(
  name: string,
  [low, high]: Interval,
  set: (side: number, end: number) => unknown,
  remove: () => unknown,
)}
  <div class="row">
    <span class="grow muted">{name.replace(/ \d+$/, '')}</span>
    <NumberField label="{name} from" width={60} value={low} oncommit={(end) => set(0, end)} />
    <NumberField label="{name} to" width={60} value={high} oncommit={(end) => set(1, end)} />
    <Button small kind="quiet" icon={X} label="Remove {name}" onclick={remove} />
  </div>
{/snippet}

<Section title="Counting window" folded={window === undefined}>
  {#if typeof window !== 'string'}
    <ColumnPicker
      label="Variable of the window"
      shown={marked?.variable ?? 'Choose a variable'}
      columns={singleNumbers()}
      onpick={start}
    />
  {/if}
  {#if marked}
    {@render range(
      'Window',
      marked.window,
      (side, end) => change((own) => withWindow(own, withEnd(own.window, side, end))),
      () => mark(),
    )}
    {#each marked.sidebands as sideband, index (index)}
      {@render range(
        `Sideband ${index + 1}`,
        sideband,
        (side, end) =>
          change((own) => withSideband(without(own, index), withEnd(own.sidebands[index], side, end))),
        () => change((own) => without(own, index)),
      )}
    {:else}
      <div>
        <Button small onclick={() => change(withSidebands)}>Take the background from sidebands</Button>
      </div>
    {/each}
  {:else}
    <ExpressionField
      label="Condition of the window"
      placeholder="Or type any condition"
      value={typeof window === 'string' ? window : ''}
      oncommit={(text) => mark(text.trim() || undefined)}
    />
  {/if}
</Section>

<style>
  div {
    gap: 4px;
  }
</style>

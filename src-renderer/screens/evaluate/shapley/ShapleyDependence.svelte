<script lang="ts">
  import { mean, quantile } from 'd3';
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { ShapleySummary } from '../../../../src-main/contract/runs/shapley.ts';
  import { paddedRange } from '../../../marks/axes.ts';
  import CanvasLayer from '../../../marks/CanvasLayer.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Plot, Point, Readout } from '../../../marks/plot.ts';
  import Rule from '../../../marks/Rule.svelte';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import { type Dot, nearestDot, paintDots } from '../../../plots/scatter.ts';
  import { session } from '../../../session/session.svelte.ts';
  import NameSelect from '../NameSelect.svelte';
  import { eventReadout, explainAt, shapleyTable } from './events.ts';
  import { explaining } from './explaining.svelte.ts';

  const { summary }: { summary: ShapleySummary } = $props();
  const TAIL = 0.005;
  const column = $derived(
    summary.columns.find(({ name }) => name === explaining.feature) ?? summary.columns[0],
  );
  const { name, inputs, values } = $derived(column);
  // In the order of their values, neither class is drawn on top of the other.
  const dots = $derived(
    inputs
      .flatMap((x, event): (Dot & { event: number })[] => {
        const group = summary.events[event].signal ? 'signal' : 'background';
        return x === null ? [] : [{ x, y: values[event], group, weight: 1, event }];
      })
      .sort((a, b) => a.y - b.y),
  );
  const whereMissing = $derived(mean(values.filter((_, event) => inputs[event] === null)));
  let pointed: (typeof dots)[number] | undefined;

  function hover(at: Point, plot: Plot): Readout | null {
    pointed = nearestDot(dots, at, plot);
    return pointed ? { ...eventReadout(summary, column, pointed.event), at: pointed } : null;
  }
</script>

<Figure title="Shapley dependence" grow table={() => shapleyTable(summary, [column])}>
  {#snippet controls()}
    <NameSelect
      label="Explained feature"
      value={name}
      names={summary.columns.map((own) => own.name)}
      onchange={(feature) => (explaining.feature = feature)}
    />
  {/snippet}
  <Frame
    label="Shapley values of {name}"
    x={{
      label: axisTitle(session.analysis, name),
      domain: paddedRange([TAIL, 1 - TAIL].map((share) => quantile(dots, share, ({ x }) => x) ?? null)),
    }}
    y={{ label: 'Added to the log-odds', domain: paddedRange([0, ...values]) }}
    legend={[GROUP_LOOKS.signal, GROUP_LOOKS.background].map((look) => ({ ...look, mark: 'point' }))}
    {hover}
    onpick={() => pointed && explainAt(summary, pointed.event)}
  >
    <Rule y={0} solid />
    <CanvasLayer draw={(context, plot) => paintDots(context, plot, dots)} />
    {#if whereMissing !== undefined}<Rule y={whereMissing} label="Mean where missing" />{/if}
  </Frame>
</Figure>

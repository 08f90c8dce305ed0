<script lang="ts">
  import { cumsum, sum } from 'd3';
  import type { Snippet } from 'svelte';
  import type { EventExplanation } from '../../../../src-main/contract/runs/shapley.ts';
  import { scoreOf } from '../../../../src-main/statistics/scores.ts';
  import { categoryAxis, paddedRange } from '../../../marks/axes.ts';
  import Cells from '../../../marks/Cells.svelte';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Point, Range, Readout } from '../../../marks/plot.ts';
  import Points from '../../../marks/Points.svelte';
  import Rule from '../../../marks/Rule.svelte';
  import { BACKGROUND, SIGNAL } from '../../../theme/colors.ts';
  import { formatEstimate, formatFixed, formatNumber } from '../../../theme/format.ts';
  import { inputText } from './events.ts';

  const { explanation, controls }: { explanation: EventExplanation; controls: Snippet } = $props();
  const { base, margin, features } = $derived(explanation);
  const ROWS = 14;

  const steps = $derived.by(() => {
    const rest = features.length > ROWS ? features.slice(ROWS - 1) : [];
    const own = features
      .slice(0, features.length - rest.length)
      .map(({ name, input, value, error }) => ({ label: `${name} = ${inputText(input)}`, value, error }));
    if (rest.length > 0)
      own.push({ label: `${rest.length} others`, value: sum(rest, ({ value }) => value), error: 0 });
    const totals = cumsum(own, ({ value }) => value);
    return own.map((step, at) => ({
      ...step,
      start: base + totals[at] - step.value,
      end: base + totals[at],
    }));
  });
  const rightOf = ({ start, end, error }: (typeof steps)[number]): number => Math.max(start, end + error);
  const domain: Range = $derived.by(() => {
    const [low, high] = paddedRange([base, ...steps.flatMap(({ end, error }) => [end - error, end + error])]);
    // The numbers stand to the right of the bars.
    return [low, high + 0.1 * (high - low)];
  });

  function hover({ y }: Point): Readout | null {
    const step = steps[Math.round(y)];
    if (!step) return null;
    const rows = [
      { label: 'Shapley value', value: formatEstimate(step.value, step.error) },
      { label: 'Score so far', value: formatNumber(scoreOf(step.end), 3) },
    ];
    return { title: step.label, rows };
  }
</script>

<Figure
  title="Score {formatNumber(scoreOf(margin))}"
  note="Log-odds of {formatFixed(margin, 2)}, from a base of {formatFixed(base, 2)}"
  {controls}
  table={() => [
    ['feature', 'input', 'Shapley value', 'error'],
    ['base', null, base, null],
    ...features.map(({ name, input, value, error }) => [name, input, value, error]),
  ]}
>
  <Frame
    label="Steps from the base to the event's log-odds"
    x={{ label: 'Log-odds of signal', domain }}
    y={categoryAxis(
      steps.map(({ label }) => label),
      true,
    )}
    legend={[
      { label: 'Towards signal', color: SIGNAL, mark: 'filled' },
      { label: 'Towards background', color: BACKGROUND, mark: 'filled' },
      { label: 'Base', color: 'var(--muted)', mark: 'dashed' },
      { label: 'This event', color: 'var(--text)', mark: 'line' },
    ]}
    height={Math.max(steps.length * 24, 96) + 68}
    {hover}
  >
    {#snippet children(plot)}
      <Rule x={base} />
      <Rule x={margin} color="var(--text)" solid />
      <Cells
        cells={steps.map(({ start, end, value }, at) => ({
          x: [start, end],
          y: [at - 0.32, at + 0.32],
          color: value > 0 ? SIGNAL : BACKGROUND,
        }))}
      />
      <Points
        points={steps.map(({ end, error }, y) => ({ x: end, y, xError: error }))}
        color="var(--text)"
        radius={0}
      />
      {#each steps as step, at (at)}
        <text
          x={plot.x(rightOf(step)) + 5}
          y={plot.y(at) + 4}
          fill="var(--text)"
          stroke="var(--surface)"
          stroke-width="4"
          paint-order="stroke"
        >
          {step.value > 0 ? '+' : ''}{formatFixed(step.value, 2)}
        </text>
      {/each}
    {/snippet}
  </Frame>
</Figure>

<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../session/remembered.svelte.ts';

  const look = remembered('train.trialMap', { picked: z.tuple([z.string(), z.string()]).catch(['', '']) });
</script>

<script lang="ts">
  import { rank } from 'd3';
  import { meritOf, type Trial } from '../../../src-main/contract/runs/tune.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Select from '../../controls/Select.svelte';
  import { categoryAxis } from '../../marks/axes.ts';
  import Cells from '../../marks/Cells.svelte';
  import Figure from '../../marks/Figure.svelte';
  import Frame from '../../marks/Frame.svelte';
  import type { Point, Readout } from '../../marks/plot.ts';
  import { sequentialColor } from '../../theme/colors.ts';
  import { formatFixed } from '../../theme/format.ts';
  import { settingClasses, trialCells } from './trial-cells.ts';

  interface Props {
    trials: Trial[];
    searched: { name: string; label: string }[];
    metric: string;
  }

  const { trials, searched, metric }: Props = $props();

  const [across, up] = $derived(
    [0, 1].map((axis) => searched.find(({ name }) => name === look.picked[axis]) ?? searched.at(axis)),
  );
  const [columns, rows] = $derived([across, up].map((setting) => settingClasses(trials, setting?.name)));
  const cells = $derived(trialCells(trials, columns, rows));
  // By rank, as one hopeless trial would leave all the good ones the same colour.
  const ranks = $derived(rank(cells.map(({ score }) => meritOf({ ...trials[0], score }))));

  function hover({ x, y }: Point): Readout | null {
    const cell = cells.find((cell) => cell.x === Math.round(x) && cell.y === Math.round(y));
    return cell
      ? {
          title: counted(cell.count, 'trial'),
          rows: [{ label: `Best ${metric}`, value: formatFixed(cell.score, 4) }],
        }
      : null;
  }
</script>

<Figure
  title="Heat map"
  table={() => [
    [across?.label, up?.label, metric],
    ...cells.map(({ x, y, score }) => [columns.names[x], rows.names[y], score]),
  ]}
>
  {#snippet controls()}
    {#each searched.length > 2 ? [across, up] : [] as setting, axis (axis)}
      <Select
        small
        width={116}
        label={axis === 0 ? 'Horizontal setting' : 'Vertical setting'}
        value={setting?.name}
        options={searched.map(({ name, label }) => ({ value: name, label }))}
        onchange={(name) => (look.picked[axis] = name ?? '')}
      />
    {/each}
  {/snippet}
  <Frame
    label="The best {metric} for each pair of values"
    x={{ ...categoryAxis(columns.names), label: across?.label }}
    y={{ ...categoryAxis(rows.names), label: up?.label }}
    {hover}
  >
    <Cells
      cells={cells.map(({ x, y, score }, index) => ({
        x: [x - 0.5, x + 0.5],
        y: [y - 0.5, y + 0.5],
        color: sequentialColor(0.08 + 0.72 * ((ranks[index] + 1) / cells.length) ** 2),
        text: formatFixed(score, 3),
      }))}
    />
  </Frame>
</Figure>

<script lang="ts">
  import { eventsText } from '../../../../src-main/contract/routing.ts';
  import type { CategoryFigures } from '../../../../src-main/contract/runs/routing.ts';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import type { Column } from '../../../controls/types.ts';
  import { categoryAxis } from '../../../marks/axes.ts';
  import type { Curve } from '../../../plots/curves.ts';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { diagnose } from '../../../session/diagnostics.ts';
  import { SERIES } from '../../../theme/colors.ts';
  import { formatEstimate } from '../../../theme/format.ts';
  import StudyView from '../StudyView.svelte';

  type Kind = keyof NonNullable<CategoryFigures['values']>;

  const task = diagnose('categories');

  const columnOf = (title: string, kind: Kind): Column<CategoryFigures> => ({
    title,
    value: ({ values }) => values && formatEstimate(values[kind].value, values[kind].error),
    width: 136,
    align: 'right',
  });

  const curveOf = (figures: CategoryFigures[], kind: Kind): Curve['points'] =>
    figures.flatMap(({ values }, x) =>
      values ? { x, y: values[kind].value, error: values[kind].error } : [],
    );
</script>

<StudyView
  {task}
  title="Categories"
  question="What do the categories gain?"
  hint="Trains a single model on the same features, and compares the two in each category."
>
  {#snippet children({ title, metric, part, figures })}
    <CurvesFigure
      title="{metric} by category"
      note="On the {part === 'test' ? 'test' : 'training'} events"
      curves={[
        { label: 'By categories', color: SERIES[0], mark: 'point', points: curveOf(figures, 'own') },
        { label: 'Single model', color: SERIES[1], mark: 'ring', points: curveOf(figures, 'single') },
      ]}
      x={{ ...categoryAxis(figures.map(({ name }) => name)), label: title }}
      y={{ label: metric }}
    >
      {#snippet controls()}<CopyCommand {task} />{/snippet}
    </CurvesFigure>
    <Panel title="Against the single model" note="The gain is event by event" flush>
      <Table
        label="Categories"
        rows={figures}
        key={(row) => row}
        maxRows={6}
        columns={[
          { title, value: ({ name }) => name, grow: true },
          { title: 'Events', value: ({ events }) => eventsText(events), width: 160, align: 'right' },
          columnOf(metric, 'own'),
          columnOf('Single model', 'single'),
          columnOf('Gain', 'gain'),
        ]}
      />
    </Panel>
  {/snippet}
</StudyView>

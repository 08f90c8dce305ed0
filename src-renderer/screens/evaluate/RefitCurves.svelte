<script lang="ts" module>
  import { nameOrNull, remembered } from '../../session/remembered.svelte.ts';

  const look = remembered('evaluate.settingCurve', { picked: nameOrNull });
</script>

<script lang="ts">
  import { isOffered, metricOf } from '../../session/target.ts';
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import type { CurveStep } from '../../../src-main/contract/runs/curves.ts';
  import type { SettingValue } from '../../../src-main/contract/settings.ts';
  import Select from '../../controls/Select.svelte';
  import { categoryAxis } from '../../marks/axes.ts';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { applies, diagnose } from '../../session/diagnostics.ts';
  import { findLearner, type AnyModel } from '../../session/models.svelte.ts';
  import { runsOf } from '../../session/runs.svelte.ts';
  import { SERIES } from '../../theme/colors.ts';
  import AddOthers from './AddOthers.svelte';
  import { overlaidResults } from './measured.ts';
  import StudyView from './StudyView.svelte';

  type Steps = CurveStep<SettingValue>[];

  const { model }: { model: AnyModel } = $props();
  const lastRun = $derived(runsOf('settingCurve').findLast(({ options }) => options.model === model.id));

  const declarations = $derived(findLearner(model.result.learner)?.settings ?? {});
  const options = $derived(
    Object.entries(declarations)
      .filter(
        ([, setting]) =>
          setting.type === 'choice' || setting.type === 'switch' || ('search' in setting && setting.search),
      )
      .filter(([, setting]) => isOffered(setting))
      .map(([value, { label }]) => ({ value, label })),
  );
  const setting = $derived(
    options.find(({ value }) => value === (look.picked ?? lastRun?.options.setting)) ?? options.at(0),
  );

  const learning = diagnose('learningCurve');
  const bySetting = diagnose('settingCurve', () => (setting ? { setting: setting.value } : null));
  const labelOf = (name = ''): string => declarations[name]?.label ?? name;

  const pointsOf = (steps: Steps, part: 'train' | 'validation'): Curve['points'] =>
    steps.map((step, index) => ({
      x: typeof step.x === 'number' ? step.x : index,
      y: step[part].mean,
      error: step[part].sd,
    }));

  const curvesOf = (steps: Steps): Curve[] => [
    { label: 'Training', color: SERIES[0], mark: 'dashed', points: pointsOf(steps, 'train') },
    { label: 'Validation', color: SERIES[1], mark: 'line', points: pointsOf(steps, 'validation') },
  ];

  /** Several models are drawn by their validation figures alone. */
  function plotOf(
    task: typeof learning | typeof bySetting,
    steps: Steps,
  ): { curves: Curve[]; y: { label: string } } {
    const overlaid = task.showsPoints ? [] : overlaidResults(task as typeof bySetting, steps);
    if (overlaid.length < 2) return { curves: curvesOf(steps), y: { label: metricOf(model).title } };
    return {
      curves: overlaid.map(({ title, color, study }) => ({
        label: title,
        color,
        mark: 'line',
        points: pointsOf(study, 'validation'),
      })),
      y: { label: `Validation ${metricOf(model).title}` },
    };
  }

  function axisOf(steps: Steps, label: string): { label: string; log?: boolean } {
    const values = steps.map(({ x }) => x);
    if (!values.every((x) => typeof x === 'number')) return { ...categoryAxis(values.map(String)), label };
    return { label, log: Math.min(...values) > 0 && Math.max(...values) > 15 * Math.min(...values) };
  }
</script>

{#snippet figure(steps: Steps, label: string)}
  <CurvesFigure
    title="Validation curve"
    {...plotOf(bySetting, steps)}
    x={axisOf(steps, label)}
    controls={chooseSetting}
  />
{/snippet}

{#snippet bySize(steps: Steps)}
  <CurvesFigure title="Learning curve" {...plotOf(learning, steps)} x={axisOf(steps, 'Training events')}>
    {#snippet controls()}<AddOthers task={learning} /><CopyCommand task={learning} />{/snippet}
  </CurvesFigure>
{/snippet}

{#snippet chooseSetting()}
  <AddOthers
    task={bySetting}
    suits={(other) => canRefit(other) && other.result.learner === model.result.learner}
  />
  <Select
    small
    label="Setting"
    width={136}
    value={setting?.value}
    {options}
    onchange={(name) => (look.picked = name ?? null)}
  />
  <CopyCommand task={bySetting} />
{/snippet}

<StudyView
  task={learning}
  title="Learning curve"
  question="Would more events help?"
  hint="Refits the model on growing shares of the training events."
  live={bySize}
  children={bySize}
/>
{#if setting && applies('settingCurve')}
  <StudyView
    task={bySetting}
    title="Validation curve"
    question="What does this setting do?"
    hint="Refits the model over the setting's range, with the others as they are."
    controls={chooseSetting}
  >
    {#snippet live(steps)}{@render figure(steps, setting.label)}{/snippet}
    {#snippet children(steps, run)}
      {@render figure(steps, labelOf(run.options.setting))}
    {/snippet}
  </StudyView>
{/if}

<script lang="ts">
  import { mean, sum } from 'd3';
  import MainFigures from '../MainFigures.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Select from '../../../controls/Select.svelte';
  import type { Option } from '../../../controls/types.ts';
  import { performanceOf } from '../measured.ts';
  import CurvesFigure from '../../../plots/CurvesFigure.svelte';
  import ShapesFigure from '../../../plots/ShapesFigure.svelte';
  import type { Curve } from '../../../plots/curves.ts';
  import { classShapes } from '../../../plots/series.ts';
  import type { TrainedModel } from '../../../session/models.svelte.ts';
  import type { ClassPerformance } from '../../../../src-main/contract/performance.ts';
  import { classColor } from '../../../theme/colors.ts';
  import { formatFixed, formatPercent } from '../../../theme/format.ts';
  import { view } from '../view.svelte.ts';
  import ClassConfusion from './ClassConfusion.svelte';

  const { model, classes }: { model: TrainedModel; classes: ClassPerformance } = $props();

  const { names, scores, rates, rocs } = $derived(classes);
  /** It is -1 while each class is drawn against the rest. */
  const picked = $derived(names.indexOf(view.shownClass));
  const scored = $derived(Math.max(picked, 0));
  let log = $state(false);

  const curves: Curve[] = $derived(
    rocs
      .filter(({ label, against }) => (picked < 0 ? against === null : label === picked))
      .map(({ label, against, auc, efficiencies }) => ({
        label: `${picked < 0 ? names[label] : against === null ? 'The rest' : names[against]}: AUC ${formatFixed(auc.value, 3)}`,
        color: picked >= 0 && against === null ? 'var(--text)' : classColor(against ?? label),
        mark: picked >= 0 && against === null ? 'dashed' : 'line',
        points: [
          ...(log ? [] : [{ x: 0, y: 1 }]),
          ...efficiencies.map((x, at) => ({ x, y: log ? 1 / rates[at] : 1 - rates[at] })),
        ],
      })),
  );

  const balancedAccuracy = (own: ClassPerformance['confusion']): number =>
    mean(own, ({ weight }, label) => weight[label] / sum(weight)) ?? NaN;
</script>

{#snippet chooseClass(label: string, first: Option<string>[], value: string)}
  <Select
    small
    {label}
    width={110}
    {value}
    options={[...first, ...names.map((name) => ({ value: name, label: name }))]}
    onchange={(name) => (view.shownClass = name)}
  />
{/snippet}

<Grid rows="minmax(290px, 1fr)">
  <ClassConfusion {classes} />
  {#if curves.length > 0}
    <CurvesFigure
      title="ROC curves"
      note={picked < 0 ? 'Against the rest' : 'Against each'}
      {curves}
      x={{ label: `Efficiency for ${picked < 0 ? 'the class' : names[picked]}`, domain: [0, 1.02] }}
      y={log ? { label: '1 / efficiency for the others', log } : { label: 'Rejection', domain: [0, 1.04] }}
      bind:log
    >
      {#snippet controls()}
        {@render chooseClass(
          'Class of the curves',
          [{ value: '', label: 'Every class' }],
          names[picked] ?? '',
        )}
      {/snippet}
    </CurvesFigure>
  {:else}
    <Panel title="ROC curves">
      <EmptyState
        title="Not for the training events"
        hint="They are drawn for the test or out-of-fold events."
      />
    </Panel>
  {/if}
  <ShapesFigure
    title="Class scores"
    note="By true class"
    x={{ label: `Score for ${names[scored]}`, domain: [0, 1] }}
    series={classShapes(scores.map((own, truth) => ({ name: names[truth], ...own[scored] })))}
  >
    {#snippet controls()}{@render chooseClass('Class of the score', [], names[scored])}{/snippet}
  </ShapesFigure>
  <MainFigures
    {model}
    figuresOf={performanceOf}
    more={({ auc, classes: own }) => ({
      'Balanced accuracy': formatPercent(own && balancedAccuracy(own.confusion)),
      "Discriminant's AUC": formatFixed(auc, 4),
    })}
  >
    <p class="hint">
      Every class counts equally, here and in “the rest”. Guessing would give a log-loss of
      {formatFixed(Math.log(names.length), 3)}, and a balanced accuracy of {formatPercent(1 / names.length)}.
    </p>
  </MainFigures>
</Grid>

<script lang="ts">
  import { calibration } from '../../../src-main/statistics/cuts.ts';
  import EmptyState from '../../controls/EmptyState.svelte';
  import Grid from '../../controls/Grid.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Line from '../../marks/Line.svelte';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import TrainingCurve from '../../plots/TrainingCurve.svelte';
  import { applies } from '../../session/diagnostics.ts';
  import { type AnyModel, isClassifier, models } from '../../session/models.svelte.ts';
  import CrossValidation from './CrossValidation.svelte';
  import { EVENT_NAMES, measuredModels, shownEvents } from './measured.ts';
  import RefitCurves from './RefitCurves.svelte';

  const { model }: { model: AnyModel } = $props();
  const DIAGONAL = [0, 1].map((at) => ({ x: at, y: at }));

  const calibrations: Curve[] = $derived(
    measuredModels().map(({ title, color, measured }) => ({
      label: title,
      color,
      mark: 'point',
      points: calibration(measured).map(({ score, value, error }) => ({ x: score, y: value, error })),
    })),
  );
</script>

<Grid rows="minmax(300px, 1fr)">
  {#if applies('crossValidate')}
    <CrossValidation />
  {:else}
    <Panel title="Cross-validation">
      <EmptyState
        title="Not for this model"
        hint="Only a model that was wholly trained here can be refitted."
      />
    </Panel>
  {/if}
  {#if isClassifier(model)}<CurvesFigure
      title="Calibration"
      note="On the {EVENT_NAMES[shownEvents()]} events, with the classes balanced"
      curves={calibrations}
      x={{ label: 'Score', domain: [0, 1] }}
      y={{ label: 'Signal fraction', domain: [-0.03, 1.03] }}
    >
      {#snippet behind()}<Line points={DIAGONAL} color="var(--faint)" dashed width={1} />{/snippet}
    </CurvesFigure>{/if}
  {#if applies('learningCurve')}<RefitCurves {model} />{/if}
  {#if model.result.curve.length > 0}
    <TrainingCurve
      points={model.result.curve}
      bestRound={model.result.bestRound}
      overlaid={models.overlaid.map(({ title, color, result }) => ({ title, color, points: result.curve }))}
    />
  {/if}
</Grid>

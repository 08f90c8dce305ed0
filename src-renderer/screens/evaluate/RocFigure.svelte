<script lang="ts">
  import { cutIndex } from '../../../src-main/contract/cuts.ts';
  import type { Performance } from '../../../src-main/contract/performance.ts';
  import { hypotheses } from '../../../src-main/contract/significance.ts';
  import Select from '../../controls/Select.svelte';
  import type { LegendEntry } from '../../marks/plot.ts';
  import Points from '../../marks/Points.svelte';
  import Polygon from '../../marks/Polygon.svelte';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { bandOutline, ROC_FORMS, rocPoints, tableAuc } from '../../plots/roc.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import type { TrainedModel } from '../../session/models.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { seriesColor } from '../../theme/colors.ts';
  import { formatFixed } from '../../theme/format.ts';
  import { canRefit, measuredModels, shownEvents, study } from './measured.ts';
  import { view } from './view.svelte.ts';

  const { model, performance }: { model: TrainedModel; performance: Performance } = $props();
  const form = $derived(view.rocForm);
  const refits = study('refitBand', () => (view.band === 'refits' && canRefit(model) ? {} : null));
  const mark = $derived(shownEvents() === 'train' ? 'dashed' : 'line');

  const shown = $derived(measuredModels());
  const ownColor = $derived(shown.find(({ id }) => id === model.id)?.color ?? seriesColor(0));
  const signals = $derived(hypotheses(performance.cuts, session.analysis.evaluation));

  const withAuc = (name: string, auc: number): string => `${name} (${formatFixed(auc, 3)})`;

  // With several signals, one model shows a curve for each, and several models show the chosen signal's.
  const curves: Curve[] = $derived(
    shown.flatMap(({ title, color, measured: { cuts, auc } }): Curve[] => {
      if (signals.length === 1) {
        return [{ label: withAuc(title, auc), color, mark, points: rocPoints(form, cuts) }];
      }
      const own = hypotheses(cuts, session.analysis.evaluation);
      if (shown.length === 1) {
        return own.map((signal, index) => ({
          label: withAuc(signal.name, tableAuc(signal)),
          color: seriesColor(index),
          mark,
          points: rocPoints(form, signal),
        }));
      }
      const signal = own.find(({ name }) => name === cut.signal) ?? own[0];
      return [
        {
          label: withAuc(`${title}: ${signal.name}`, tableAuc(signal)),
          color,
          mark,
          points: rocPoints(form, signal),
        },
      ];
    }),
  );

  const alone = $derived(shown.length === 1 && signals.length === 1 && mark === 'line');
  const training: Curve[] = $derived(
    alone
      ? [
          {
            label: 'Training',
            color: ownColor,
            mark: 'dashed',
            points: rocPoints(form, model.result.train.cuts),
          },
        ]
      : [],
  );

  const bands = $derived.by(() => {
    if (view.band === 'none' || signals.length > 1) return [];
    if (view.band === 'resampled')
      return shown.map(({ color, measured }) => ({
        color,
        corners: bandOutline(form, measured.band, measured.cuts),
      }));
    return refits.result
      ? [{ color: ownColor, corners: bandOutline(form, refits.result.band, performance.cuts) }]
      : [];
  });

  const atCut = $derived.by(() => {
    const table =
      signals.length > 1 ? (signals.find(({ name }) => name === cut.signal) ?? signals[0]) : performance.cuts;
    return rocPoints(form, table)[cutIndex(performance.cuts, cut.score)];
  });
  const key: LegendEntry[] = [{ label: 'Cut', color: 'var(--text)', mark: 'ring' }];

  async function chooseBand(band: typeof view.band): Promise<void> {
    view.band = band;
    await refits.start();
  }
</script>

<CurvesFigure
  title="ROC"
  note={refits.failure?.message}
  curves={[...curves, ...training]}
  x={form.x}
  y={form.y}
  {key}
>
  {#snippet controls()}
    <Select
      small
      label="Form of the ROC curve"
      value={form}
      options={ROC_FORMS.map((value) => ({ value, label: value.title }))}
      onchange={(chosen) => (view.rocForm = chosen)}
    />
    {#if signals.length === 1}
      <Select
        small
        label="95% band"
        value={view.band === 'refits' && !refits.run ? 'none' : view.band}
        options={[
          { value: 'none', label: 'No band' },
          { value: 'resampled', label: '95%, resampled' },
          ...(canRefit(model) ? [{ value: 'refits' as const, label: '95%, refitted' }] : []),
        ]}
        onchange={chooseBand}
      />
    {/if}
  {/snippet}
  {#snippet behind()}
    {#each bands as band, index (index)}<Polygon {...band} />{/each}
  {/snippet}
  <Points points={[atCut]} color="var(--text)" radius={3.5} hollow />
</CurvesFigure>

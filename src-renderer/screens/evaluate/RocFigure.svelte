<script lang="ts">
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import { cutIndex } from '../../../src-main/statistics/cuts.ts';
  import type { ByClass, Sums } from '../../../src-main/contract/histogram.ts';
  import type { CutTable, Performance, RocBand } from '../../../src-main/contract/performance.ts';
  import { hypotheses } from '../../../src-main/statistics/yields.ts';
  import Select from '../../controls/Select.svelte';
  import type { LegendEntry } from '../../marks/plot.ts';
  import Points from '../../marks/Points.svelte';
  import Polygon from '../../marks/Polygon.svelte';
  import type { Curve } from '../../plots/curves.ts';
  import CurvesFigure from '../../plots/CurvesFigure.svelte';
  import { bandOutline, ROC_FORMS, rocPoints, tableAuc } from '../../plots/roc.ts';
  import { cut } from '../../session/cut.svelte.ts';
  import { diagnose } from '../../session/diagnostics.ts';
  import type { TrainedModel } from '../../session/models.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { classColor, seriesColor } from '../../theme/colors.ts';
  import { formatFixed } from '../../theme/format.ts';
  import AddOthers from './AddOthers.svelte';
  import {
    drawnSignals,
    measuredModels,
    overlaidResults,
    shownEvents,
    shownHypothesis,
    type ShownRival,
  } from './measured.ts';
  import { view } from './view.svelte.ts';

  const {
    model,
    performance,
    rivals,
  }: { model: TrainedModel; performance: Performance; rivals: ShownRival[] } = $props();
  const form = $derived(ROC_FORMS.find(({ title }) => title === view.rocForm) ?? ROC_FORMS[0]);

  const mark = $derived(shownEvents() === 'train' ? 'dashed' : 'line');

  const overlaid = $derived(measuredModels());
  const shown = $derived([...overlaid, ...rivals.map((rival) => ({ ...rival, title: rival.name }))]);
  const ownColor = $derived(overlaid.find(({ id }) => id === model.id)?.color ?? seriesColor(0));
  const signals = $derived(hypotheses(performance.cuts, session.analysis.evaluation));

  // A refitted band is that of all the signal together.
  const offersRefits = $derived(signals.length === 1 && canRefit(model));
  const showsRefits = $derived(offersRefits && view.band === 'refits');
  const refits = diagnose('refitBand', () => (showsRefits ? {} : null));
  const withAuc = (name: string, auc: number): string => `${name} (${formatFixed(auc, 3)})`;

  const tableOf = (cuts: CutTable): ByClass<Sums> =>
    signals.length > 1 || form.usesYields ? shownHypothesis(cuts) : cuts;

  interface Drawn {
    label: string;
    color: string;
    table: ByClass<Sums>;
    band: RocBand | undefined;
  }

  // With several signals, one model shows a curve for each, and several models show the chosen signal's.
  const drawn: Drawn[] = $derived(
    shown.flatMap(({ title, color, measured: { cuts, auc, band, signalBands } }): Drawn[] => {
      if (signals.length === 1) return [{ label: withAuc(title, auc), color, table: tableOf(cuts), band }];
      const all = hypotheses(cuts, session.analysis.evaluation);
      const own = drawnSignals(all).map((signal, index) => ({
        label: withAuc(shown.length === 1 ? signal.name : `${title}: ${signal.name}`, tableAuc(signal)),
        color: shown.length === 1 ? classColor(index) : color,
        table: signal,
        // Bands would hide each other.
        band: signal.name === shownHypothesis(cuts).name ? signalBands?.[all.indexOf(signal)] : undefined,
      }));
      return shown.length === 1 ? own : [own.find(({ table }) => table.name === cut.signal) ?? own[0]];
    }),
  );
  const curves: Curve[] = $derived(
    drawn.map(({ label, color, table }) => ({ label, color, mark, points: rocPoints(form, table) })),
  );

  const alone = $derived(overlaid.length === 1 && signals.length === 1 && mark === 'line');
  const training: Curve[] = $derived(
    alone
      ? [
          {
            label: 'Training',
            color: ownColor,
            mark: 'dashed',
            points: rocPoints(form, tableOf(model.result.train.cuts)),
          },
        ]
      : [],
  );

  const bands = $derived.by(() => {
    if (view.band === 'none') return [];
    const refitted = overlaidResults(refits).map(({ color, study }) => ({
      color,
      table: tableOf(performance.cuts),
      band: study.band,
    }));
    return (showsRefits ? refitted : drawn).flatMap(({ color, table, band }) =>
      band ? [{ color, corners: bandOutline(form, band, table) }] : [],
    );
  });

  const atCut = $derived(rocPoints(form, tableOf(performance.cuts))[cutIndex(performance.cuts, cut.score)]);
  const key: LegendEntry[] = [{ label: 'Cut', color: 'var(--text)', mark: 'ring' }];

  async function chooseBand(band: typeof view.band): Promise<void> {
    view.band = band;
    await refits.start();
  }
</script>

<CurvesFigure
  title="ROC"
  note={refits.failure?.cause === 'cancelled' ? 'The refits were cancelled' : undefined}
  curves={[...curves, ...training]}
  x={form.x}
  y={form.y}
  {key}
>
  {#snippet controls()}
    {#if refits.failure && refits.failure.cause !== 'cancelled'}
      <span class="failure truncate" role="alert" title={refits.failure.message}>
        {refits.failure.message}
      </span>
    {/if}
    <Select
      small
      label="Form of the ROC curve"
      value={form}
      options={ROC_FORMS.map((value) => ({ value, label: value.title }))}
      onchange={(chosen) => (view.rocForm = chosen.title)}
    />
    {#if showsRefits}<AddOthers task={refits} />{/if}
    <Select
      small
      label="95% band"
      value={view.band !== 'refits'
        ? view.band
        : !offersRefits
          ? 'resampled'
          : refits.run
            ? 'refits'
            : 'none'}
      options={[
        { value: 'none', label: 'No band' },
        { value: 'resampled', label: '95%, resampled' },
        ...(offersRefits ? [{ value: 'refits' as const, label: '95%, refitted' }] : []),
      ]}
      onchange={chooseBand}
    />
  {/snippet}
  {#snippet behind()}
    {#each bands as band, index (index)}<Polygon {...band} />{/each}
  {/snippet}
  <Points points={[atCut]} color="var(--text)" radius={3.5} hollow />
</CurvesFigure>

<style>
  .failure {
    max-width: 200px;
    color: var(--danger);
  }
</style>

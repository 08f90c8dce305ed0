<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.mass', {
    /** The method that waits for its column. */
    wanted: z.enum(['sidebands', 'splot', 'sweight']).nullable().catch(null),
    marking: z.enum(['window', 'sideband']).catch('window'),
  });
</script>

<script lang="ts">
  import { dataClassesOf, dataSamples, isTwin, methodOf } from '../../../../src-main/contract/data/twins.ts';
  import { CONTINUA, type FromData, PEAKS, SHAPE_TITLES } from '../../../../src-main/contract/from-data.ts';
  import { type Interval, withSideband, withWindow } from '../../../../src-main/contract/mass-window.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import FindingCard from '../../../controls/FindingCard.svelte';
  import Grid from '../../../controls/Grid.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Select from '../../../controls/Select.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import { call, type CallInput } from '../../../session/client.ts';
  import { dataFindings } from '../../../session/data.ts';
  import { applyFix } from '../../../session/fixes.ts';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ColumnPicker from '../ColumnPicker.svelte';
  import { singleNumbers } from '../columns.ts';
  import Refreshing from '../Refreshing.svelte';
  import { view } from '../view.svelte.ts';
  import FitParameters from './FitParameters.svelte';
  import IntervalField from './IntervalField.svelte';
  import MassFigure from './MassFigure.svelte';

  const KINDS = [
    { value: 'sidebands', label: 'Sidebands' },
    { value: 'splot', label: 'Fit the mass' },
    { value: 'sweight', label: 'sWeights in a column' },
  ] as const;
  const CLASSES = [
    { value: 'both', label: 'Both classes' },
    { value: 'background', label: 'The background' },
    { value: 'signal', label: 'The signal' },
  ] as const;
  const MARKS = [
    { value: 'window', label: 'Window' },
    { value: 'sideband', label: 'Sideband' },
  ] as const;
  const shapes = <Name extends keyof typeof SHAPE_TITLES>(
    names: readonly Name[],
  ): { value: Name; label: string }[] => names.map((value) => ({ value, label: SHAPE_TITLES[value] }));

  const method = $derived(methodOf(session.analysis));
  const kind = $derived(look.wanted ?? method?.kind ?? 'sidebands');
  /** The method, unless another waits for its column. */
  const shown = $derived(method?.kind === kind ? method : null);
  const samples = $derived(session.analysis.samples.filter((sample, _, all) => !isTwin(sample, all)));
  const used = $derived(dataSamples(session.analysis).map(({ name }) => name));
  const query = new Query('massView', () => (method ? {} : null));
  const findings = $derived(dataFindings.latest?.filter((finding) => finding.kind === 'mass') ?? []);
  const changing = new Action();

  const order = (input: CallInput<'setFromData'>): Promise<unknown> =>
    changing.run(async () => {
      await call('setFromData', input);
      look.wanted = null;
    });
  const change = (changed: FromData): Promise<unknown> => order({ method: changed });
  const start = (own: FromData['kind'], column: string): Promise<unknown> =>
    order({ method: own === 'sweight' ? { kind: own, column } : { kind: own, variable: column } });

  function setKind(own: FromData['kind']): unknown {
    const variable = own === 'sweight' || own === method?.kind ? null : method?.variable;
    return variable ? start(own, variable) : (look.wanted = own === method?.kind ? null : own);
  }

  function mark(interval: Interval): unknown {
    if (shown?.kind === 'splot') return change({ ...shown, range: interval });
    const marked = look.marking === 'window' ? withWindow : withSideband;
    return shown?.kind === 'sidebands' && change(marked(shown, interval));
  }

  async function stop(): Promise<void> {
    if (method) await order({ method: null });
    look.wanted = null;
    view.tab = 'histograms';
  }
</script>

{#snippet marks()}<Tabs segmented label="A drag marks" options={MARKS} bind:value={look.marking} />{/snippet}

<InlineError message={changing.error} />
<Grid columns="minmax(0, 1fr) 280px" rows="minmax(440px, 1fr)">
  <div class="stack">
    {#if shown}
      <Refreshing {query}>
        {#snippet children(drawn)}
          {#if drawn}
            <MassFigure
              view={drawn}
              method={shown}
              tip={{
                sidebands: `Drag to mark the ${look.marking}.`,
                splot: 'Drag to narrow it.',
                sweight: undefined,
              }[kind]}
              controls={kind === 'sidebands' ? marks : undefined}
              onmark={mark}
            />
          {/if}
        {/snippet}
      </Refreshing>
      <div class="findings stack" inert={dataFindings.loading}>
        {#each findings as finding, index (index)}<FindingCard {finding} onfix={applyFix} />{/each}
      </div>
    {:else}
      <EmptyState
        title="Train on data"
        hint={kind === 'sweight'
          ? "Choose the column that holds the signal's sWeights."
          : 'Choose the mass in which the signal peaks. It becomes a spectator.'}
      />
    {/if}
  </div>
  <Panel title="Classes from data">
    {#snippet actions()}<Button small kind="quiet" onclick={stop}>
        {method ? 'Stop' : 'Cancel'}
      </Button>{/snippet}
    <div class="form stack">
      <Labelled label="By">
        <Select small label="Method" value={kind} options={KINDS} onchange={setKind} />
      </Labelled>
      <Labelled label={kind === 'sweight' ? 'sWeights' : 'Mass'}>
        <ColumnPicker
          label={kind === 'sweight' ? 'The column of sWeights' : 'The mass'}
          shown={(shown?.kind === 'sweight' ? shown.column : shown?.variable) ?? 'Choose…'}
          columns={singleNumbers()}
          onpick={(column) => start(kind, column)}
        />
      </Labelled>
      {#if shown}
        <Labelled label="Data give">
          <Select
            small
            label="What the data give"
            value={dataClassesOf(session.analysis) ?? 'both'}
            options={CLASSES}
            onchange={(classes) => order({ method: shown, classes })}
          />
        </Labelled>
        {#if samples.length > 1}
          <fieldset class="stack">
            <legend>The data are</legend>
            {#each samples as { name } (name)}
              <Checkbox
                label={name}
                checked={used.includes(name)}
                disabled={used.length === 1 && used[0] === name}
                onchange={(on) =>
                  order({
                    method: shown,
                    samples: on ? [...used, name] : used.filter((own) => own !== name),
                  })}
              />
            {/each}
          </fieldset>
        {/if}
      {/if}
      {#if shown?.kind === 'sidebands'}
        {const { window, sidebands } = $derived(shown)}
        <IntervalField
          label="Window"
          interval={window}
          oncommit={(moved) => change(withWindow(shown, moved))}
        />
        {#each sidebands as sideband, index (index)}
          <IntervalField
            label={sideband[0] < window[0] ? 'Lower band' : 'Upper band'}
            interval={sideband}
            oncommit={(moved) => change({ ...shown, sidebands: sidebands.with(index, moved) })}
            onremove={() => change({ ...shown, sidebands: sidebands.toSpliced(index, 1) })}
          />
        {/each}
      {:else if shown?.kind === 'splot'}
        <Labelled label="Peak">
          <Select
            small
            label="Peak"
            value={shown.peak}
            options={shapes(PEAKS)}
            onchange={(peak) => change({ ...shown, peak })}
          />
        </Labelled>
        <Labelled label="Background">
          <Select
            small
            label="Background shape"
            value={shown.continuum}
            options={shapes(CONTINUA)}
            onchange={(continuum) => change({ ...shown, continuum })}
          />
        </Labelled>
        {#if shown.range}
          <IntervalField
            label="Range"
            interval={shown.range}
            oncommit={(range) => change({ ...shown, range })}
            onremove={() => change({ ...shown, range: null })}
          />
        {/if}
        {#if query.value?.fit}<FitParameters fit={query.value.fit} />{/if}
      {/if}
    </div>
  </Panel>
</Grid>

<style>
  .findings,
  .form {
    gap: 8px;
  }

  .form {
    overflow-y: auto;
  }

  fieldset {
    flex: none;
    gap: 4px;
    max-height: 120px;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    border: none;
  }

  legend {
    padding: 0 0 4px;
  }
</style>

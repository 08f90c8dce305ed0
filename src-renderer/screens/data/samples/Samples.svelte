<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import Plus from '@lucide/svelte/icons/plus';
  import Table from '@lucide/svelte/icons/table';
  import X from '@lucide/svelte/icons/x';
  import { appliedReweighting, proposedReweighting } from '../../../../src-main/contract/runs/reweight.ts';
  import Button from '../../../controls/Button.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Menu from '../../../controls/Menu.svelte';
  import Section from '../../../controls/Section.svelte';
  import type { MenuItem } from '../../../controls/types.ts';
  import { call } from '../../../session/client.ts';
  import { chooseFiles, openFiles } from '../../../session/files.svelte.ts';
  import { applyFix } from '../../../session/fixes.ts';
  import { session } from '../../../session/session.svelte.ts';
  import ColumnPicker from '../ColumnPicker.svelte';
  import { allColumns, namesOf } from '../columns.ts';
  import { setObjects } from '../columns/actions.ts';
  import { hasClasses, swapClasses } from '../edits.ts';
  import ExpressionField from '../ExpressionField.svelte';
  import { namesAmong } from '../reweighting/words.ts';
  import { regresses } from '../../../session/target.ts';
  import { learnedText } from '../../../../src-main/contract/target.ts';
  import { view } from '../view.svelte.ts';
  import PatternDialog from './PatternDialog.svelte';
  import SampleDialog from './SampleDialog.svelte';
  import SampleList from './SampleList.svelte';
  import SampleTableDialog from './SampleTableDialog.svelte';

  const { samples, label, weight, objects, groupBy } = $derived(session.analysis);
  const reweighting = $derived(appliedReweighting(session.analysis));
  const lists = $derived(namesOf(allColumns().filter(({ list }) => list)));
  /** The first source's number, which outlasts a change of name. */
  let editing = $state<number | null>(null);
  const edited = $derived(samples.find(({ sources }) => sources.some(({ number }) => number === editing)));
  let typingPattern = $state(false);
  let editingTable = $state(false);
  let choosingProcesses = $state(false);
  // Text beside a label, such as the generator's name for the process, is worth offering unasked.
  const offersProcesses = $derived(
    samples.some(({ role }) => role === 'labelled') &&
      allColumns().some(({ name, type, list }) => type === 'text' && !list && name !== label?.column),
  );

  async function setGroupBy(column: string | null): Promise<void> {
    await call('setGroupBy', { column });
    choosingProcesses = false;
  }

  const adding = (label: string, as: Parameters<typeof openFiles>[1]): MenuItem => ({
    label,
    action: async () => openFiles(await chooseFiles(), as),
  });
  const items = [
    adding('Files…', {}),
    adding('Signal files…', { role: 'signal' }),
    adding('Background files…', { role: 'background' }),
    adding('Unlabelled data…', { role: 'data' }),
    adding('Test files…', { use: 'test' }),
    { label: 'A folder or pattern, as one sample…', action: () => (typingPattern = true) },
    { label: 'A table of samples…', action: () => (editingTable = true) },
    { label: 'Processes from a column', action: () => (choosingProcesses = true) },
    { label: 'Several classes, or a value to predict…', action: () => (view.targeting = true) },
    { label: 'A systematic variation…', action: () => (view.varying = true) },
    { label: 'Classes from sidebands or sWeights…', action: () => (view.tab = 'mass') },
    {
      label: 'A reweighting',
      action: () =>
        applyFix({ reweighting: session.analysis.reweighting ?? proposedReweighting(session.analysis) }),
    },
  ];
</script>

<Section title="Samples">
  {#snippet actions()}
    {#if hasClasses() && !regresses()}
      <Button
        small
        kind="quiet"
        icon={ArrowLeftRight}
        label="Swap signal and background"
        onclick={swapClasses}
      />
    {/if}
    {#if samples.length > 2}
      <Button small kind="quiet" icon={Table} label="Edit as a table" onclick={() => (editingTable = true)} />
    {/if}
    <Menu small kind="quiet" icon={Plus} aria-label="Add samples" {items}>Add</Menu>
  {/snippet}
  <SampleList onedit={({ sources }) => (editing = sources[0].number)} />
  <div class="settings stack">
    {#if session.analysis.target}
      <Labelled label="Learn">
        <Button small aria-label="Change what is learned" onclick={() => (view.targeting = true)}>
          <span class="label truncate">{learnedText(session.analysis)}</span>
        </Button>
      </Labelled>
    {/if}
    {#if label && samples.some(({ role }) => role === 'labelled')}
      <Labelled label="Label">
        <Button small aria-label="Change the label" onclick={() => (view.labelling = {})}>
          <span class="label truncate">
            {label.column}<span class="muted">: signal is {label.signal.join(', ')}</span>
          </span>
        </Button>
      </Labelled>
    {/if}
    <Labelled label="Weight">
      <ExpressionField
        label="Weight"
        placeholder={samples.some((sample) => sample.weight !== null) ? "the sample's own, or 1" : '1'}
        value={weight ?? ''}
        oncommit={(text) => session.edit({ weight: text || null })}
      />
    </Labelled>
    {#if reweighting}
      <p class="hint">
        Times <button class="link" onclick={() => (view.tab = 'reweighting')}>the factor</button>
        in {namesAmong(session.analysis, reweighting.applied)}.
      </p>
    {/if}
    {#if groupBy !== null || choosingProcesses || offersProcesses}
      <Labelled label="Processes">
        <ColumnPicker
          label="The column that names the processes"
          shown={groupBy ?? 'by sample'}
          columns={namesOf(allColumns().filter(({ list }) => !list))}
          onpick={setGroupBy}
        />
        {#if groupBy !== null}
          <Button small kind="quiet" icon={X} label="Processes by sample" onclick={() => setGroupBy(null)} />
        {/if}
      </Labelled>
    {/if}
    {#if lists.length > 0 || objects !== null}
      <Labelled label="A row is">
        <ColumnPicker
          label="One row for each element of"
          shown={objects === null ? 'an event' : `one ${objects}`}
          columns={lists}
          onpick={setObjects}
        />
        {#if objects !== null}
          <Button
            small
            kind="quiet"
            icon={X}
            label="One row for each event"
            onclick={() => setObjects(null)}
          />
        {/if}
      </Labelled>
    {/if}
  </div>
</Section>

{#if edited}<SampleDialog sample={edited} onclose={() => (editing = null)} />{/if}
{#if editingTable}<SampleTableDialog onclose={() => (editingTable = false)} />{/if}
{#if typingPattern}<PatternDialog onclose={() => (typingPattern = false)} />{/if}

<style>
  .settings {
    gap: 8px;
    margin-top: 4px;
  }

  .label {
    max-width: 180px;
  }
</style>

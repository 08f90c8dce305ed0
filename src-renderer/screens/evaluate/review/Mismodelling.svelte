<script lang="ts" module>
  export const section: ReviewSection = {
    diagnostic: 'mismodelling',
    title: 'Data against simulation',
    hint: 'To check for mismodelling, add a sample of unlabelled data on the Data step.',
  };
</script>

<script lang="ts">
  import { axisTitle } from '../../../../src-main/contract/data/edits.ts';
  import type { DataAgainstSimulation } from '../../../../src-main/contract/runs/studies.ts';
  import Badge from '../../../controls/Badge.svelte';
  import Button from '../../../controls/Button.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import Table from '../../../controls/Table.svelte';
  import ShapeComparison from '../../../plots/ShapeComparison.svelte';
  import BlindingButton from '../../../session/BlindingButton.svelte';
  import CopyCommand from '../../../session/CopyCommand.svelte';
  import { diagnose, type ReviewSection } from '../../../session/diagnostics.ts';
  import { session } from '../../../session/session.svelte.ts';
  import TaskView from '../../../session/TaskView.svelte';
  import { SERIES } from '../../../theme/colors.ts';
  import { formatEstimate, formatFixed, formatNumber } from '../../../theme/format.ts';

  const task = diagnose('mismodelling');
  const { unblinded } = $derived(session.analysis.evaluation);
  /** Null shows the score. */
  let picked = $state<string | null>(null);

  // An unblinded result must not linger once the data are blinded again.
  const result = $derived(unblinded || task.result?.blindFrom !== null ? task.result : undefined);
  const feature = $derived(result?.features.find(({ name }) => name === picked));
</script>

{#snippet name({ name, mismodelled }: { name: string; mismodelled: boolean })}
  <span class="truncate">{name}</span>
  {#if mismodelled}<Badge tone="warning">mismodelled</Badge>{/if}
{/snippet}

{#snippet shapes(
  label: string,
  { low, high, data, simulation }: DataAgainstSimulation,
  blindFrom: number | null,
)}
  <ShapeComparison
    title="Data and simulation"
    note={blindFrom === null ? 'Unblinded' : `Scores below ${blindFrom} only`}
    x={{ label, domain: [low, high] }}
    pairs={[
      {
        color: SERIES[1],
        fill: 'filled',
        reference: { label: 'Simulation', sums: simulation },
        other: { label: 'Data', sums: data, color: 'var(--text)' },
      },
    ]}
  />
{/snippet}

<Panel title="Mismodelling">
  {#snippet actions()}
    {#if feature}<Button kind="quiet" small onclick={() => (picked = null)}>Show the score</Button>{/if}
    <BlindingButton />
    <CopyCommand {task} />
  {/snippet}
  <TaskView {task} title="Waiting for the cut">
    {#if result}
      <p class="hint">
        A classifier of data against simulation reaches an AUC of
        {formatEstimate(result.classifierAuc.value, result.classifierAuc.error)}, where 0.5 means that they
        agree.
      </p>
      <Table
        label="Features by their disagreement"
        rows={result.features}
        key={({ name }) => name}
        search={result.features.length > 12 ? 'Search features' : undefined}
        selected={({ name }) => name === picked}
        onpick={({ name }) => (picked = name)}
        columns={[
          { title: 'Feature', value: ({ name }) => name, cell: name, grow: true },
          {
            title: 'KS distance',
            value: ({ distance }) => distance,
            format: (value) => formatFixed(value, 3),
            align: 'right',
          },
          { title: 'p', value: ({ p }) => p, format: (p) => formatNumber(p, 2), align: 'right' },
        ]}
      />
    {:else if result === null}
      <p class="muted">Too few events lie outside the blinded region to compare.</p>
    {/if}
  </TaskView>
</Panel>
{#if result}
  {@render shapes(
    feature ? axisTitle(session.analysis, feature.name) : 'Score',
    feature?.shapes ?? result.scores,
    result.blindFrom,
  )}
{/if}

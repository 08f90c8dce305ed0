<script lang="ts">
  import { removeFormula } from '../../../../src-main/contract/data/edits.ts';
  import {
    adoptFormulas,
    type Proposal,
    rebuildWarning,
  } from '../../../../src-main/contract/runs/features/construction.ts';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import ClassHistogram from '../../../plots/ClassHistogram.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatEstimate } from '../../../theme/format.ts';

  const { formulas, disabled }: { formulas: Proposal[]; disabled: boolean } = $props();

  /** The formula that a proposal became goes by its expression, as it may have been renamed. */
  const nameOf = ({ expression }: Proposal): string | undefined =>
    session.analysis.formulas.find((formula) => formula.expression === expression)?.name;

  const tick = (proposal: Proposal, on: boolean): Promise<void> =>
    session.edit((analysis) =>
      on ? adoptFormulas(analysis, [proposal]) : removeFormula(analysis, nameOf(proposal) ?? proposal.name),
    );
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<ul aria-label="Proposed formulas" tabindex="0">
  {#each formulas as proposal (proposal.expression)}
    {const { title, expression, gain, histogram, rebuilds } = $derived(proposal)}
    <li class="row">
      <Checkbox
        bare
        label="Add {title}"
        checked={nameOf(proposal) !== undefined}
        {disabled}
        onchange={(on) => tick(proposal, on)}
      />
      <div class="grow">
        <p class="truncate">
          <strong>{title}</strong> <span class="hint">{nameOf(proposal) ?? proposal.name}</span>
        </p>
        <code title={expression}>{expression}</code>
        {#if rebuilds}<p class="hint warning">It {rebuildWarning(rebuilds)}.</p>{/if}
      </div>
      <div class="plot"><ClassHistogram compact {histogram} label={title} height={76} /></div>
      <p class="gain number" title="The gain in cross-validated AUC">
        +{formatEstimate(gain.value, gain.error)}
      </p>
    </li>
  {/each}
</ul>

<style>
  ul {
    min-height: 0;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  li {
    gap: 12px;
    padding: 4px 12px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  code {
    display: -webkit-box;
    overflow: hidden;
    color: var(--muted);
    line-height: 16px;
    overflow-wrap: anywhere;
    user-select: all;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .warning {
    color: var(--warning);
  }

  .plot {
    flex: none;
    width: 200px;
  }

  .gain {
    flex: none;
    width: 136px;
    text-align: right;
  }
</style>

<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.formulas', { search: '' });
</script>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { removeFormula } from '../../../../src-main/contract/data/edits.ts';
  import Button from '../../../controls/Button.svelte';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import Section from '../../../controls/Section.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatCount } from '../../../theme/format.ts';
  import FormulaDialog from './FormulaDialog.svelte';

  const MAX_LISTED = 6;
  /** An empty name starts a new formula. */
  let editing = $state.raw<{ name: string; expression: string } | null>(null);

  const { formulas } = $derived(session.analysis);
  const searchable = $derived(formulas.length > MAX_LISTED);
  const found = $derived(
    formulas.filter(({ name, expression }) => !searchable || matches(`${name} ${expression}`, look.search)),
  );
</script>

<Section title="Formulas">
  {#snippet actions()}
    <Button
      small
      kind="quiet"
      icon={Plus}
      aria-label="Add a formula"
      onclick={() => (editing = { name: '', expression: '' })}
    >
      Add
    </Button>
  {/snippet}
  {#if searchable}<SearchField label="Search formulas" bind:value={look.search} />{/if}
  {#if found.length > 0}
    <div>
      {#each found.slice(-MAX_LISTED) as formula (formula.name)}
        {const { name, expression } = $derived(formula)}
        <div class="formula row">
          <button
            class="truncate grow"
            title="{name} = {expression}"
            aria-label="Edit formula {name}"
            onclick={() => (editing = formula)}
          >
            {name} <code class="muted">= {expression}</code>
          </button>
          <Button
            small
            kind="quiet"
            icon={X}
            label="Remove {name}"
            onclick={() => session.edit((analysis) => removeFormula(analysis, name))}
          />
        </div>
      {/each}
      {#if found.length > MAX_LISTED}<p class="hint">
          And {formatCount(found.length - MAX_LISTED)} earlier.
        </p>{/if}
    </div>
  {/if}
</Section>

{#if editing}<FormulaDialog formula={editing} onclose={() => (editing = null)} />{/if}

<style>
  .formula {
    gap: 2px;
    margin-right: -4px;
  }

  .formula > button {
    text-align: left;
  }

  .formula > button:hover {
    color: var(--accent);
  }
</style>

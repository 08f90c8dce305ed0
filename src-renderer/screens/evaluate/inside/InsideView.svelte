<script lang="ts">
  import EmptyState from '../../../controls/EmptyState.svelte';
  import Panel from '../../../controls/Panel.svelte';
  import { learnerTitle, type AnyModel } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatFixed } from '../../../theme/format.ts';
  import Coefficients from './Coefficients.svelte';
  import RemovedEvents from './RemovedEvents.svelte';
  import StraightCuts from './StraightCuts.svelte';
  import Trees from './Trees.svelte';

  const { model }: { model: AnyModel } = $props();
  const { coefficients, byCategory, cutSets, filtered, members, features } = $derived(model.result);
  // Removed events name their samples by position, which may have changed for a stale model.
  const samples = $derived(model.run.stale ? [] : session.analysis.samples.map(({ name }) => name));
</script>

{#if coefficients}<Coefficients {coefficients} />{/if}
{#each byCategory ?? [] as own (own.where)}<Coefficients {...own} />{/each}
{#if cutSets}<StraightCuts {cutSets} />{/if}
{#if members}
  <Panel title="Members">
    <table class="facts">
      <thead><tr><th>Model</th><th>Weight</th></tr></thead>
      <tbody>
        {#each members as { design, weight }, index (index)}
          <tr>
            <td>{learnerTitle('learner' in design ? design.learner : design.method)}</td><td>
              {formatFixed(weight, 3)}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Panel>
{/if}
{#if filtered}<RemovedEvents {filtered} {features} {samples} />{/if}
{#if !coefficients && !byCategory && !cutSets && !members}
  {#key model.id}
    <Trees>
      <EmptyState
        title="This model has no parts that can be read"
        hint="Trees, coefficients and straight cuts show here. Variables shows how any model responds to its features."
      />
    </Trees>
  {/key}
{/if}

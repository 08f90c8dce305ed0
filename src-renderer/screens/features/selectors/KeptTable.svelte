<script lang="ts">
  import Button from '../../../controls/Button.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import { resultOf, runsOf } from '../../../session/runs.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import FeatureTable from '../FeatureTable.svelte';
  import { views } from '../workbench.svelte.ts';
  import { selectors } from './catalogue.ts';

  /** A stale selection has no vote. */
  const voters = $derived(
    (selectors.value ?? []).flatMap(({ name, title }) => {
      const result = resultOf(
        runsOf('select').findLast(({ options, stale }) => options.selector === name && !stale),
      );
      return result ? { title, kept: new Set(result.selected) } : [];
    }),
  );
  const votes = (name: string): number => voters.filter(({ kept }) => kept.has(name)).length;
</script>

{#if voters.length > 0}
  <FeatureTable
    title="Which selector kept what"
    rows={session.analysis.features.toSorted((a, b) => votes(b) - votes(a))}
    namesOf={(name) => [name]}
    columns={[
      { title: 'Feature', value: (name) => name, width: 140, grow: true },
      { title: 'Kept by', value: votes, width: 72, align: 'right' },
      ...voters.map(({ title, kept }) => ({
        title: `${title} ${kept.size}`,
        value: (name: string) => Number(kept.has(name)),
        format: (value: number) => (value ? '●' : ''),
        width: 36 + 7 * title.length + 7 * `${kept.size}`.length,
        align: 'right' as const,
      })),
    ]}
  />
{:else}
  <EmptyState
    title="No selector has run on these events"
    hint="Run a few, and this table shows which of them kept each feature."
  >
    <Button onclick={() => (views.current = 'selectors')}>Go to Selectors</Button>
  </EmptyState>
{/if}

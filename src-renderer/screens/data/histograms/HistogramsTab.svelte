<script lang="ts">
  import { matches } from '../../../controls/SearchField.svelte';
  import QueryError from '../../../session/QueryError.svelte';
  import { featureColumns, numericColumns } from '../columns.ts';
  import { bySeparation, PerColumn } from '../per-column.svelte.ts';
  import { view } from '../view.svelte.ts';
  import Enlarged from './Enlarged.svelte';
  import Grid from './Grid.svelte';

  const collator = new Intl.Collator('en', { numeric: true });
  const found = $derived(
    (view.featuresOnly ? featureColumns() : numericColumns()).filter((name) => matches(name, view.search)),
  );
  const enlarged = $derived(
    view.enlarged !== null && numericColumns().includes(view.enlarged) ? view.enlarged : null,
  );

  let inView = $state.raw<string[]>([]);
  const histograms = new PerColumn('histograms', () => (enlarged === null ? inView : []));
  // Sorting reads every column, so it waits until what is on the screen has been drawn.
  const sorts = $derived(
    view.order === 'separation' && enlarged === null && inView.every((name) => histograms.isFresh(name)),
  );
  const separations = new PerColumn('separations', () => (sorts ? found : []));

  const unsorted = $derived(
    view.order === 'separation' ? found.filter((name) => !separations.isFresh(name)).length : 0,
  );

  const columns = $derived.by(() => {
    if (view.order === 'separation') return bySeparation(found, separations);
    return view.order === 'name' ? found.toSorted(collator.compare) : found;
  });
</script>

<QueryError query={separations} />
{#if enlarged === null}
  <Grid {columns} {histograms} {unsorted} onview={(shown) => (inView = shown)} />
{:else}
  <Enlarged column={enlarged} {columns} />
{/if}

<script lang="ts">
  import { untrack } from 'svelte';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import SearchField from '../../../controls/SearchField.svelte';
  import Select from '../../../controls/Select.svelte';
  import type { Option } from '../../../controls/types.ts';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import { edgesOf } from '../../../plots/bins.ts';
  import KeyLine from '../../../plots/KeyLine.svelte';
  import { shapesOf } from '../../../plots/series.ts';
  import { session } from '../../../session/session.svelte.ts';
  import QueryError from '../../../session/QueryError.svelte';
  import { formatCount } from '../../../theme/format.ts';
  import { hasClasses } from '../edits.ts';
  import type { PerColumn } from '../per-column.svelte.ts';
  import { featuresOnly, type Order, view } from '../view.svelte.ts';
  import Tile from './Tile.svelte';

  interface Props {
    columns: string[];
    histograms: PerColumn<'histograms'>;
    /** How many columns' separations the order still waits for. */
    unsorted: number;
    onview(columns: string[]): void;
  }

  const { columns, histograms, unsorted, onview }: Props = $props();
  const ORDERS: Option<Order>[] = [
    { value: 'file', label: 'In file order' },
    { value: 'separation', label: 'By separation' },
    { value: 'name', label: 'By name' },
  ];
  const SCOPES = [
    { value: true, label: 'Features' },
    { value: false, label: 'All columns' },
  ];
  const NARROWEST_TILE = 204;

  let scroller = $state<HTMLElement>();
  const size = $state({ width: 0, height: 0 });
  // A few columns get large tiles, which fill the panel.
  const across = $derived(
    Math.max(Math.min(Math.floor(size.width / NARROWEST_TILE), Math.ceil(Math.sqrt(columns.length))), 2),
  );
  const rows = $derived(Math.ceil(columns.length / across));
  const rowHeight = $derived.by(() => {
    const natural = (0.7 * size.width) / across;
    return Math.floor(Math.max(Math.min(natural, size.height / rows), Math.min(natural, 150)));
  });
  const firstRow = $derived(Math.min(Math.floor(view.scrollTop / rowHeight), Math.max(rows - 1, 0)));
  const shown = $derived(
    size.width > 0
      ? columns.slice(firstRow * across, Math.ceil((view.scrollTop + size.height) / rowHeight) * across)
      : [],
  );
  const drawn = $derived(shown.flatMap((column) => histograms.latest(column) ?? []));
  const legend = $derived([
    ...new Map(drawn.flatMap(shapesOf).map((series) => [series.label, series])).values(),
  ]);
  const features = $derived(new Set(session.analysis.features));

  const hint = $derived(
    `${hasClasses() ? 'Shapes of the training events, with their separation ⟨S²⟩. ' : ''}${featuresOnly() ? 'Click one to enlarge it.' : 'Tick one to make it a feature.'}`,
  );

  $effect(() => onview(shown));

  const measured = $derived(size.width > 0);
  $effect(() => {
    if (!measured || !scroller) return;
    scroller.scrollTop = untrack(() => view.scrollTop);
    // The grid may have become too short for that.
    view.scrollTop = scroller.scrollTop;
  });

  function change(choice: Partial<typeof view>): void {
    Object.assign(view, choice);
    view.scrollTop = 0;
    scroller?.scrollTo(0, 0);
  }

  function table(): CsvTable {
    const lines = drawn.flatMap((histogram) => {
      const edges = edgesOf(histogram);
      return shapesOf(histogram).flatMap(({ label, values, errors }) =>
        values.map((value, bin) => [histogram.column, label, edges[bin], edges[bin + 1], value, errors[bin]]),
      );
    });
    return [['column', 'class', 'low', 'high', 'fraction', 'error'], ...lines];
  }
</script>

<Figure
  title="Histograms"
  note={unsorted > 0 ? `Sorting, ${formatCount(unsorted)} to go…` : counted(columns.length, 'column')}
  bind:log={view.log}
  {table}
  grow
>
  {#snippet controls()}
    <SearchField label="Search columns" bind:value={() => view.search, (search) => change({ search })} />
    <Select
      small
      label="Show"
      options={SCOPES}
      value={featuresOnly()}
      disabled={features.size === 0}
      onchange={(featuresOnly) => change({ featuresOnly })}
    />
    <Select small label="Order" options={ORDERS} value={view.order} onchange={(order) => change({ order })} />
  {/snippet}
  <QueryError query={histograms} />
  {#if columns.length === 0}
    <EmptyState
      title="No {featuresOnly() ? 'feature' : 'column'} to plot"
      hint={view.search && `None matches “${view.search}”.`}
    >
      {#if featuresOnly()}<Button onclick={() => change({ featuresOnly: false })}>
          Look in all columns
        </Button>{/if}
    </EmptyState>
  {:else}
    <div class="key row">
      <KeyLine entries={legend} saved={false} />
      <span class="hint truncate grow">
        {hint}
      </span>
    </div>
    <div
      class="scroller grow"
      bind:this={scroller}
      bind:clientWidth={size.width}
      bind:clientHeight={size.height}
      onscroll={({ currentTarget }) => (view.scrollTop = currentTarget.scrollTop)}
    >
      <div
        class="tiles"
        style:height="{rows * rowHeight}px"
        style:padding-top="{firstRow * rowHeight}px"
        style:grid-template-columns="repeat({across}, minmax(0, 1fr))"
        style:grid-auto-rows="{rowHeight}px"
      >
        <!-- A saved picture takes this legend, which stays clear of a row that is half scrolled away. -->
        <div class="saved-key" style:top="{firstRow * rowHeight - 20}px"><KeyLine entries={legend} /></div>
        {#each shown as column (column)}
          <Tile
            {column}
            histogram={histograms.latest(column)}
            fresh={histograms.isFresh(column)}
            feature={featuresOnly() ? undefined : features.has(column)}
            height={rowHeight}
          />
        {/each}
      </div>
    </div>
  {/if}
</Figure>

<style>
  .key span {
    text-align: right;
  }

  .scroller {
    flex-basis: 0;
    min-height: 150px;
    margin: 0 -8px -8px -6px;
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }

  .tiles {
    position: relative;
    display: grid;
  }

  :global(.sheet) .scroller {
    margin-top: 20px;
  }

  .saved-key {
    position: absolute;
    left: 6px;
    visibility: hidden;
  }
</style>

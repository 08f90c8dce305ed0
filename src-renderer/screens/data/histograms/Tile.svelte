<script lang="ts">
  import { sum } from 'd3';
  import { axisTitle, setRole } from '../../../../src-main/contract/data/edits.ts';
  import type { ColumnHistogram } from '../../../../src-main/contract/data/views.ts';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import { shorten, textWidth } from '../../../marks/text.ts';
  import { GROUPS } from '../../../plots/groups.ts';
  import ShapePlot from '../../../plots/ShapePlot.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatFixed, formatPercent } from '../../../theme/format.ts';
  import { allColumns } from '../columns.ts';
  import { view } from '../view.svelte.ts';

  interface Props {
    column: string;
    histogram: ColumnHistogram | null | undefined;
    fresh: boolean;
    feature: boolean;
    height: number;
  }

  const { column, histogram, fresh, feature, height }: Props = $props();
  const TITLE_SIZE = 12;
  let width = $state(0);

  const title = $derived(axisTitle(session.analysis, column));
  const list = $derived(allColumns().find(({ name }) => name === column)?.list);
  const filled = $derived(histogram ? sum(GROUPS, (group) => sum(histogram[group].rows)) : 0);
  const missing = $derived(histogram ? sum(GROUPS, (group) => histogram.missing[group]) : 0);
  const note = $derived(
    [
      list && 'list',
      missing > 0 &&
        `${missing < filled / 200 ? '<1%' : formatPercent(missing / (missing + filled), 0)} missing`,
      typeof histogram?.separation === 'number' && formatFixed(histogram.separation, 3),
    ]
      .filter(Boolean)
      .join(' · '),
  );
</script>

<article aria-label={column} aria-busy={!fresh}>
  <header class="row">
    {#if !view.featuresOnly && !list}
      <Checkbox
        bare
        label="Use {column} as a feature"
        checked={feature}
        onchange={(used) =>
          session.edit((analysis) => setRole(analysis, [column], used ? 'feature' : 'ignored'))}
      />
    {/if}
    <button
      class="grow"
      aria-label="Enlarge {column}"
      title={column}
      bind:clientWidth={width}
      onclick={() => view.enlarge(column)}
    >
      <!-- Drawn as a plot, so that a saved picture has its titles. -->
      <svg data-plot {width} height="20">
        <text x="2" y="15" fill="var(--text)" style:font-size="{TITLE_SIZE}px">
          {shorten(title, width - textWidth(note) - 10, TITLE_SIZE)}
        </text>
        <text x={width} y="15" text-anchor="end" fill="var(--muted)">{note}</text>
      </svg>
    </button>
  </header>
  {#if histogram && filled > 0}
    <ShapePlot
      label={title}
      {histogram}
      log={view.log}
      height={height - 28}
      onpick={() => view.enlarge(column)}
    />
  {:else}
    <p class="hint">{histogram ? 'No values' : ''}</p>
  {/if}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    padding: 4px 0 4px 6px;
    border-radius: var(--radius);
  }

  article:hover {
    background: var(--hover);
  }

  article[aria-busy='true'] {
    opacity: 0.45;
    transition: opacity 0.15s 0.3s;
  }

  header {
    gap: 4px;
    margin-right: 10px;
  }

  button {
    position: relative;
    height: 20px;
  }

  svg {
    position: absolute;
    inset: 0;
  }

  p {
    display: grid;
    flex: 1;
    place-items: center;
    margin: 6px 10px 20px 2px;
    border: 1px solid var(--line);
  }
</style>

<script lang="ts">
  import { axisTitle, setFeatures } from '../../../../src-main/contract/data/edits.ts';
  import type { ColumnHistogram } from '../../../../src-main/contract/data/views.ts';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import Text from '../../../marks/Text.svelte';
  import { shorten, textWidth } from '../../../marks/text.ts';
  import ShapePlot from '../../../plots/ShapePlot.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatFixed, formatNumber } from '../../../theme/format.ts';
  import { allColumns } from '../columns.ts';
  import { view } from '../view.svelte.ts';
  import { filledRows, missingText } from './missing.ts';

  interface Props {
    column: string;
    histogram: ColumnHistogram | null | undefined;
    fresh: boolean;
    /** Given, it shows a box that makes the column a feature. The label cannot be one. */
    feature?: boolean;
    height: number;
  }

  const { column, histogram, fresh, feature, height }: Props = $props();
  const TITLE_SIZE = 12;
  let width = $state(0);

  const title = $derived(axisTitle(session.analysis, column));
  const list = $derived(allColumns().find(({ name }) => name === column)?.list);
  const filled = $derived(histogram ? filledRows(histogram) : 0);
  const missing = $derived(histogram && filled > 0 && missingText(histogram));
  const separation = $derived(histogram?.separation ?? null);
  const note = $derived(
    [list && 'list', separation !== null && formatFixed(separation, 3)].filter(Boolean).join(' · '),
  );
  const constant = $derived(
    histogram?.signal.rows.length === 1 ? (histogram.low + histogram.high) / 2 : null,
  );

  function use(asFeature: boolean): Promise<void> {
    view.featuresOnly = false;
    return session.edit((analysis) => setFeatures(analysis, [column], asFeature));
  }
</script>

<article aria-label={column} aria-busy={!fresh} class={{ stale: !fresh }} style:min-height="{height}px">
  <header class="row">
    {#if feature !== undefined && !list && column !== session.analysis.label?.column}
      <Checkbox bare label="Use {column} as a feature" checked={feature} onchange={use} />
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
        <Text
          text={shorten(title, width - textWidth(note) - 10, TITLE_SIZE)}
          x={2}
          y={15}
          size={TITLE_SIZE}
          fill="var(--text)"
        />
        <text x={width} y="15" text-anchor="end" fill="var(--muted)">{note}</text>
      </svg>
    </button>
  </header>
  {#if histogram && filled > 0 && constant === null}
    <ShapePlot
      label={title}
      {histogram}
      log={view.log}
      height={height - 28}
      onpick={() => view.enlarge(column)}
    />
  {:else}
    <p class="blank hint">{filled > 0 ? `Always ${formatNumber(constant)}` : histogram && 'No values'}</p>
  {/if}
  {#if missing}<p class="missing">{missing}</p>{/if}
</article>

<style>
  article {
    position: relative;
    display: flex;
    flex-direction: column;
    padding: 4px 0 4px 6px;
    border-radius: var(--radius);
  }

  article:hover {
    background: var(--hover);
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

  .missing {
    position: absolute;
    top: 36px;
    right: 16px;
    padding: 0 2px;
    border-radius: 2px;
    background: color-mix(in srgb, var(--surface) 80%, transparent);
    color: var(--warning);
    font-size: 11px;
    line-height: 14px;
    pointer-events: none;
  }

  .blank {
    display: grid;
    flex: 1;
    place-items: center;
    margin: 6px 10px 20px 2px;
    border: 1px solid var(--line);
  }
</style>

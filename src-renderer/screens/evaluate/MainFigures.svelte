<script lang="ts" generics="Figures extends Performance | RegressionPerformance">
  import type { Snippet } from 'svelte';
  import Panel from '../../controls/Panel.svelte';
  import ModelName from '../../session/ModelName.svelte';
  import { type AnyModel, models } from '../../session/models.svelte.ts';
  import { metricOf } from '../../session/target.ts';
  import type { Performance, RegressionPerformance } from '../../../src-main/contract/performance.ts';
  import { mainFigure } from '../../../src-main/statistics/comparison.ts';
  import { formatEstimate } from '../../theme/format.ts';
  import Difference from './Difference.svelte';
  import { EVENT_NAMES, shownEvents } from './measured.ts';

  type Cells = Record<string, string>;

  interface Props<Own> {
    model: AnyModel;
    figuresOf(model: AnyModel): Own | undefined;
    /** The figures that follow the main one, by their titles. */
    more(figures: Own): Cells;
    children?: Snippet;
  }

  /** The overlaid models of several classes or of a regression, by the figure that ranks them. */
  const { model, figuresOf, more, children }: Props<Figures> = $props();

  const rows = $derived(
    models.overlaid.flatMap((other) => {
      const figures = figuresOf(other);
      return figures ? [{ other, main: mainFigure(figures), cells: more(figures) }] : [];
    }),
  );
  const compares = $derived(rows.length > 1 && shownEvents() === 'test');
</script>

<Panel title="Performance" note="On the {EVENT_NAMES[shownEvents()]} events">
  <table class="facts">
    <thead>
      <tr>
        {#if rows.length > 1}<th>Model</th>{/if}
        <th>{metricOf(model).title}</th>
        {#if compares}<th title="Less that of {model.title}, on the same events">Difference</th>
        {:else}{#each Object.keys(rows[0].cells) as title (title)}<th>{title}</th>{/each}{/if}
      </tr>
    </thead>
    <tbody>
      {#each rows as { other, main, cells } (other.id)}
        <tr>
          {#if rows.length > 1}<td><ModelName model={other} /></td>{/if}
          <td>{formatEstimate(main.value, main.error)}</td>
          {#if compares}
            <td>
              {#if other.id !== model.id}<Difference
                  model={other.id}
                  other={model.id}
                  size={main.value}
                />{/if}
            </td>
          {:else}{#each Object.entries(cells) as [title, text] (title)}<td>{text}</td>{/each}{/if}
        </tr>
      {/each}
    </tbody>
  </table>
  {@render children?.()}
</Panel>

<script lang="ts" module>
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('features.network', { search: '' });
</script>

<script lang="ts">
  import LassoIcon from '@lucide/svelte/icons/lasso';
  import Pin from '@lucide/svelte/icons/pin';
  import PinOff from '@lucide/svelte/icons/pin-off';
  import { interpolateViridis } from 'd3';
  import { untrack } from 'svelte';
  import { MEASURE_TITLES, type Ranking } from '../../../../src-main/contract/runs/features/ranking.ts';
  import type { Correlations } from '../../../../src-main/contract/runs/features/structure.ts';
  import Button from '../../../controls/Button.svelte';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import Frame from '../../../marks/Frame.svelte';
  import type { Axis, LegendEntry, Point, Readout } from '../../../marks/plot.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { BACKGROUND, SIGNAL } from '../../../theme/colors.ts';
  import { formatFixed, formatNumber } from '../../../theme/format.ts';
  import { UNTICKED } from '../colors.ts';
  import { selection } from '../workbench.svelte.ts';
  import type { Edge } from './graph.ts';
  import { layout, setPins } from './layout.svelte.ts';
  import NetworkMarks from './NetworkMarks.svelte';
  import { UNZOOMED } from './zoom.ts';
  import ZoomButtons from './ZoomButtons.svelte';

  interface Props {
    correlations: Correlations;
    edges: Edge[];
    ranking: Ranking | undefined;
    note: string;
  }

  const { correlations, edges, ranking, note }: Props = $props();
  const MAX_ZOOM = 12;
  const UNIT: Axis = { domain: [0, 1], categories: [] };
  const { names, order } = $derived(correlations);

  let zoomed = $state.raw(UNZOOMED);
  let lassoing = $state(false);
  let shifted = $state(false);
  let marks = $state<{ nodeAt(at: Point): number | undefined }>();

  const scores = $derived(new Map(ranking?.features.map(({ name, score }) => [name, score])));
  const [best, worst] = $derived([0, -1].map((place) => ranking?.features.at(place)?.score ?? 0));
  const importance = $derived(
    names.map((name) => ((scores.get(name) ?? worst) - worst) / (best - worst || 1)),
  );
  const colorOf = (share: number): string => (ranking ? interpolateViridis(0.12 + 0.85 * share) : UNTICKED);

  const legend = $derived<LegendEntry[]>([
    { label: 'Correlated', color: SIGNAL, mark: 'line' },
    { label: 'Anticorrelated', color: BACKGROUND, mark: 'line' },
    ...(ranking ? [0, 0.5, 1] : []).map((share) => ({
      label: `${formatNumber(worst + share * (best - worst), 2)}${share === 1 && ranking ? ` ${MEASURE_TITLES[ranking.measure]}` : ''}`,
      color: colorOf(share),
      mark: 'point' as const,
    })),
    { label: 'Not ticked', color: UNTICKED, mark: 'ring' },
  ]);

  $effect(() => {
    const [{ seed, networkPins }, links] = [session.analysis, edges];
    untrack(() => {
      layout.arrange(names, order, links, seed);
      layout.pin(networkPins);
    });
  });

  $effect(() => layout.play());

  function find(text: string): void {
    look.search = text;
    selection.highlight(text.trim() === '' ? [] : names.filter((name) => matches(name, text)));
  }

  function hover(at: Point): Readout | null {
    const node = marks?.nodeAt(at);
    if (node === undefined) return null;
    const links = edges
      .filter(({ a, b }) => a === node || b === node)
      .sort((first, second) => Math.abs(second.correlation) - Math.abs(first.correlation))
      .slice(0, 4)
      .map(({ a, b, correlation }) => ({
        label: `with ${names[a + b - node]}`,
        value: formatFixed(correlation, 3),
      }));
    const score = ranking
      ? [{ label: MEASURE_TITLES[ranking.measure], value: formatNumber(scores.get(names[node]), 3) }]
      : [];
    return { title: names[node], rows: [...score, ...links] };
  }

  function pick(at: Point, event: MouseEvent | KeyboardEvent): void {
    const node = marks?.nodeAt(at);
    selection.highlight(node === undefined ? [] : [names[node]], event);
  }

  const table = (): CsvTable => [
    ['feature', 'feature', 'correlation'],
    ...edges.map(({ a, b, correlation }) => [names[a], names[b], correlation]),
  ];
  const watchShift = ({ shiftKey }: KeyboardEvent): void => void (shifted = shiftKey);
</script>

<svelte:window onkeydown={watchShift} onkeyup={watchShift} onblur={() => (shifted = false)} />

<Figure title="Network" {note} {table} grow>
  {#snippet controls()}
    <SearchField label="Find a feature" bind:value={() => look.search, find} />
    <Button
      kind="quiet"
      small
      icon={LassoIcon}
      label="Lasso"
      pressed={lassoing}
      onclick={() => (lassoing = !lassoing)}
    />
    <Button
      kind="quiet"
      small
      icon={Pin}
      label="Pin the highlighted nodes"
      disabled={selection.highlighted.length === 0}
      onclick={() =>
        setPins(
          layout.nodes.filter(({ name }) => selection.isHighlighted(name)),
          true,
        )}
    />
    <Button
      kind="quiet"
      small
      icon={PinOff}
      label="Free all pinned nodes"
      disabled={session.analysis.networkPins.length === 0}
      onclick={() => session.edit({ networkPins: [] })}
    />
    <ZoomButtons bind:zoomed most={MAX_ZOOM} />
  {/snippet}
  <Frame label="Network of correlations" x={UNIT} y={UNIT} {legend} {hover} onpick={pick}>
    <NetworkMarks
      bind:this={marks}
      bind:zoomed
      mostZoom={MAX_ZOOM}
      {names}
      {edges}
      {importance}
      {colorOf}
      lasso={lassoing || shifted}
    />
  </Frame>
</Figure>

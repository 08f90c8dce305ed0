<script lang="ts">
  import { hierarchy, tree as tidyTree } from 'd3';
  import type { Snippet } from 'svelte';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import type { CsvTable } from '../../../marks/csv.ts';
  import Figure from '../../../marks/Figure.svelte';
  import { columnNamer } from '../../../marks/paper.svelte.ts';
  import Text from '../../../marks/Text.svelte';
  import { shorten } from '../../../marks/text.ts';
  import { divergingColor } from '../../../theme/colors.ts';
  import { formatNumber, formatPercent } from '../../../theme/format.ts';
  import type { TreeNode } from './tree-nodes.ts';

  interface Props {
    nodes: TreeNode[];
    features: string[];
    chooser: Snippet;
  }

  const { nodes, features, chooser }: Props = $props();
  const NARROWEST_SLOT = 108;
  const BOX_HEIGHT = 50;
  const LEVEL_HEIGHT = 82;

  const nameOf = columnNamer();
  let width = $state(0);
  /** The nodes that the user has opened, down to the one that is drawn at the top. */
  let trail = $derived([nodes[0]]);

  const levels = $derived(Math.max(Math.floor(Math.log2(width / NARROWEST_SLOT)), 1));
  const boxWidth = $derived(Math.min(width / 2 ** levels - 6, 150));
  const placed = $derived.by(() => {
    const visible = hierarchy({ node: trail[trail.length - 1], depth: 0 }, ({ node: { split }, depth }) =>
      split && depth < levels ? [split.low, split.high].map((node) => ({ node, depth: depth + 1 })) : null,
    );
    return tidyTree<typeof visible.data>()
      .size([width, visible.height * LEVEL_HEIGHT])
      .separation(() => 1)(visible);
  });

  const purityOf = ({ signal, background }: TreeNode): number => signal / (signal + background);

  function linesOf(node: TreeNode): string[] {
    const title = node.split ? nameOf(features[node.split.feature]) : `Leaf ${formatNumber(node.value, 3)}`;
    const yields = `S ${formatNumber(node.signal, 3)}, B ${formatNumber(node.background, 3)}`;
    return [title, yields, `Purity ${formatPercent(purityOf(node))}`];
  }

  function branchOf({ parent, data }: typeof placed): string {
    const split = parent?.data.node.split;
    return split ? `${data.node === split.low ? '<' : '≥'} ${formatNumber(split.threshold)}` : '';
  }

  function describe(node: TreeNode): string {
    const { split } = node;
    const rule =
      split &&
      `Goes left below ${split.threshold}, and ${split.missingGoesLow ? 'left' : 'right'} if missing`;
    return [...linesOf(node), rule ?? ''].join('\n').trim();
  }

  /** The node stays on the screen, at the top, so the keyboard keeps its place. */
  function open(node: TreeNode): void {
    trail = [...trail, node];
  }

  function onkeydown(event: KeyboardEvent, node: TreeNode): void {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    open(node);
  }

  const table = (): CsvTable => [
    [
      'node',
      'feature',
      'threshold',
      'missing goes low',
      'low',
      'high',
      'value',
      'signal',
      'background',
      'purity',
    ],
    ...nodes.map((node) => {
      const { index, split, value, signal, background } = node;
      const rule = [
        split && features[split.feature],
        split?.threshold,
        split?.missingGoesLow,
        split?.low.index,
        split?.high.index,
      ];
      return [index, ...rule, split ? null : value, signal, background, purityOf(node)];
    }),
  ];
</script>

<Figure
  title="Tree"
  note="{counted(nodes.length, 'node')}, with the training yields."
  tip="Click a node with a + to go deeper."
  {table}
>
  {#snippet controls()}
    {#if trail.length > 1}<Button small onclick={() => (trail = trail.slice(0, -1))}>Back up</Button>{/if}
    {@render chooser()}
  {/snippet}
  <div bind:clientWidth={width}>
    <svg
      data-plot
      role="figure"
      aria-label="The tree's nodes"
      {width}
      height={placed.height * LEVEL_HEIGHT + BOX_HEIGHT + 16}
    >
      {#each width > 0 ? placed.descendants() : [] as at (at.data.node.index)}
        {const { node } = $derived(at.data)}
        {const opens = $derived(node.split !== null && !at.children)}

        <g transform="translate({Math.round(at.x) + 0.5},{at.y + 0.5})" text-anchor="middle">
          {#if at.parent}
            <path
              d="M0,0v-22H{Math.round(at.parent.x) - Math.round(at.x)}V{BOX_HEIGHT - LEVEL_HEIGHT}"
              fill="none"
              stroke="var(--line-strong)"
            />
            <rect x="-2" y="-17" width="4" height="13" fill="var(--surface)" />
            <text y="-6.5" fill="var(--muted)">{branchOf(at)}</text>
          {/if}
          <g
            role="button"
            class={{ opens }}
            aria-disabled={!opens}
            tabindex={opens ? 0 : -1}
            onclick={() => opens && open(node)}
            onkeydown={(event) => opens && onkeydown(event, node)}
          >
            <title data-screen-only>{describe(node)}</title>
            <rect
              x={-boxWidth / 2}
              width={boxWidth}
              height={BOX_HEIGHT}
              rx="5"
              fill={divergingColor(0.7 * (node.balancedPurity - 0.5))}
              stroke="var(--line-strong)"
            />
            {#each linesOf(node) as line, index (index)}
              <Text
                text={shorten(line, boxWidth - 4)}
                y={15 + index * 14}
                anchor="middle"
                fill="var(--text)"
                opacity={index > 0 ? 0.75 : 1}
              />
            {/each}
            {#if opens}<text y={BOX_HEIGHT + 12} fill="var(--accent)">+</text>{/if}
          </g>
        </g>
      {/each}
    </svg>
  </div>
</Figure>

<style>
  div {
    overflow: hidden;
  }

  svg {
    display: block;
  }

  .opens {
    cursor: pointer;
  }

  .opens:hover rect {
    stroke: var(--accent);
  }

  g:focus:not(:focus-visible) {
    outline: none;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Performance } from '../../src-main/contract/performance.ts';
  import type { Point } from '../marks/plot.ts';
  import { BACKGROUND, SIGNAL } from '../theme/colors.ts';
  import { capitalised } from '../theme/format.ts';
  import { scoreAxis } from './score-axis.ts';
  import ShapeComparison, { type ShapePair } from './ShapeComparison.svelte';

  interface Props {
    train: Performance;
    /** Events that the model has not seen, and what to call them. */
    unseen: Performance | null;
    unseenName?: string;
    raw?: boolean;
    note?: string;
    tip?: string;
    onpick?(at: Point): unknown;
    controls?: Snippet;
    children?: Snippet;
  }

  const { train, unseen, unseenName = 'test', raw = false, ...rest }: Props = $props();

  function pair(group: 'signal' | 'background', color: string, fill: ShapePair['fill']): ShapePair {
    const [name, output] = [capitalised(group), raw ? 'margins' : 'scores'] as const;
    return {
      color,
      fill,
      reference: { label: `${name}, training`, sums: train[output][group] },
      other: unseen ? { label: `${name}, ${unseenName}`, sums: unseen[output][group] } : undefined,
    };
  }
</script>

<ShapeComparison
  title="Scores"
  x={scoreAxis(train, raw)}
  pairs={[pair('signal', SIGNAL, 'filled'), pair('background', BACKGROUND, 'hatched')]}
  {...rest}
/>

import type { Tree } from '../../contract/model/trees.ts';
import { floatAbove } from '../../numerics/float32.ts';
import { layOut } from '../imports/outside.ts';
import { splitAt } from '../splits.ts';

export const leafOf = (value: number): Tree => ({
  feature: [-1],
  threshold: [0],
  missingGoesLow: [true],
  low: [0],
  value: [value],
});

/** A node of one of the given trees, or else a cut just below or just above the value of a case. */
type Node = { tree: Tree; node: number } | { place: number; isAbove: boolean };

/** A tree that is a case's own where the feature has its value, and is otherwise a constant. The values rise. */
export function switchingTree(
  feature: number,
  cases: { value: number; tree: Tree }[],
  otherwise: number,
): Tree {
  const none = (): Node => ({ tree: leafOf(otherwise), node: 0 });
  const from = (place: number): Node => (place < cases.length ? { place, isAbove: false } : none());
  return layOut<Node>(from(0), (at) => {
    if ('tree' in at) {
      const { tree, node } = at;
      if (tree.feature[node] < 0) return tree.value[node];
      const low = tree.low[node];
      return {
        ...splitAt(tree, node),
        children: [
          { tree, node: low },
          { tree, node: low + 1 },
        ],
      };
    }
    const { value, tree } = cases[at.place];
    const split = { feature, missingGoesLow: true };
    return at.isAbove
      ? { ...split, threshold: floatAbove(value), children: [{ tree, node: 0 }, from(at.place + 1)] }
      : { ...split, threshold: value, children: [none(), { ...at, isAbove: true }] };
  });
}

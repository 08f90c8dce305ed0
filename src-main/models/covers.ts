// A node's cover is the weight of the events that reach it.
import { sum } from 'd3-array';
import type { Tree } from '../contract/model/trees.ts';

/** A leaf that nothing reaches keeps this share of its tree's cover, so that every cut has two sides. */
const LEAST_SHARE = 1e-12;

export const hasCovers = ({ cover, signal, background }: Tree): boolean =>
  Boolean(cover ?? (signal && background));

/** The classes count equally, as they do in training. By their yields, a rare signal would cover nothing. */
function leafCovers({ feature, cover, signal, background }: Tree): number[] {
  const atLeaves = (values: number[]): number[] =>
    values.map((value, node) => (feature[node] < 0 ? Math.abs(value) : 0));
  if (cover || !signal || !background) return atLeaves(cover ?? feature.map(() => 1));
  const classes = [signal, background].map(atLeaves);
  const totals = classes.map((own) => sum(own) || 1);
  return feature.map((_, node) => classes[0][node] / totals[0] + classes[1][node] / totals[1]);
}

/** Where negative weights outweigh the others in a leaf, their size counts. Each other node has the sum of its children. */
export function coversOf(tree: Tree): number[] {
  const { feature, low } = tree;
  const covers = leafCovers(tree);
  const least = LEAST_SHARE * sum(covers) || 1;
  for (let node = feature.length - 1; node >= 0; node--)
    covers[node] =
      feature[node] < 0 ? Math.max(covers[node], least) : covers[low[node]] + covers[low[node] + 1];
  return covers;
}

/** Gives the tree with the covers of some events. `inputs` are their values as the tree sees them. */
export function coveredBy(tree: Tree, inputs: Float32Array[], weights: Float64Array): Tree {
  const { feature, threshold, missingGoesLow, low } = tree;
  const cover = feature.map(() => 0);
  weights.forEach((weight, event) => {
    let node = 0;
    while (feature[node] >= 0) {
      const value = inputs[feature[node]][event];
      const goesLow = Number.isNaN(value) ? missingGoesLow[node] : value < Math.fround(threshold[node]);
      node = low[node] + Number(!goesLow);
    }
    cover[node] += weight;
  });
  return { ...tree, cover };
}

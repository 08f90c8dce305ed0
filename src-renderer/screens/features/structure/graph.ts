import { group, median, range } from 'd3';

export interface Edge {
  a: number;
  b: number;
  correlation: number;
}

/** Hundreds of features have tens of thousands of pairs, which would draw as one blot. */
const EDGES_OF_A_NODE = 6;

/** Prim's algorithm. At any threshold, this tree's edges join exactly the features that all the pairs would. */
function strongestTree(matrix: number[][]): [number, number][] {
  const outside = range(1, matrix.length);
  const anchors = new Int32Array(matrix.length);
  const strengths = new Float64Array(matrix.length).fill(-1);
  const tree: [number, number][] = [];
  for (let joined = 0; outside.length > 0;) {
    const row = matrix[joined];
    let best = 0;
    for (let at = 0; at < outside.length; at++) {
      const node = outside[at];
      if (Math.abs(row[node]) > strengths[node])
        [strengths[node], anchors[node]] = [Math.abs(row[node]), joined];
      if (strengths[node] > strengths[outside[best]]) best = at;
    }
    [joined] = outside.splice(best, 1);
    tree.push([joined, anchors[joined]]);
  }
  return tree;
}

/** One pass, as sorting every row of a wide matrix would freeze the window. */
function strongestOf(row: number[], own: number): number[] {
  const best: number[] = [];
  let floor = -1;
  for (let other = 0; other < row.length; other++) {
    const strength = Math.abs(row[other]);
    if (strength <= floor || other === own) continue;
    // An insertion sort, which pushes the weakest off the end.
    let at = Math.min(best.length, EDGES_OF_A_NODE - 1);
    for (; at > 0 && Math.abs(row[best[at - 1]]) < strength; at--) best[at] = best[at - 1];
    best[at] = other;
    if (best.length === EDGES_OF_A_NODE) floor = Math.abs(row[best[EDGES_OF_A_NODE - 1]]);
  }
  return best;
}

/** Finding them reads the whole matrix twice, which a return to the view need not wait for. */
const found = new WeakMap<number[][], Edge[]>();

/** Each feature's strongest correlations, and whichever others hold a cluster together. */
export function edgesOf(matrix: number[][]): Edge[] {
  const known = found.get(matrix);
  if (known) return known;
  const nearest = matrix.flatMap((row, a) => strongestOf(row, a).map((b) => [a, b]));
  const pairs = [...strongestTree(matrix), ...nearest].map(([a, b]) => [Math.min(a, b), Math.max(a, b)]);
  const edges = [
    ...new Map(pairs.map(([a, b]) => [a * matrix.length + b, { a, b, correlation: matrix[a][b] }])).values(),
  ];
  found.set(matrix, edges);
  return edges;
}

/** A threshold to start from, at which there is some structure to see, however strong the correlations are. */
export function typicalThreshold(edges: Edge[]): number {
  const typical = median(edges, ({ correlation }) => Math.abs(correlation)) ?? 0;
  return Math.min(Math.max(Math.round(20 * typical) / 20, 0.2), 0.9);
}

/** The groups of nodes that the edges connect, lone nodes included. */
export function clustersOf(count: number, edges: Edge[]): number[][] {
  const parents = range(count);
  const rootOf = (node: number): number =>
    parents[node] === node ? node : (parents[node] = rootOf(parents[node]));
  for (const { a, b } of edges) parents[rootOf(a)] = rootOf(b);
  return [...group(range(count), rootOf).values()];
}

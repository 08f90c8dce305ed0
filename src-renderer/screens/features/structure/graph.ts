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
  const outside = new Set(range(1, matrix.length));
  const anchors = matrix.map(() => 0);
  const strength = (node: number): number => Math.abs(matrix[node][anchors[node]]);
  return range(1, matrix.length).map(() => {
    const next = [...outside].reduce((best, node) => (strength(node) > strength(best) ? node : best));
    outside.delete(next);
    for (const node of outside) if (Math.abs(matrix[node][next]) > strength(node)) anchors[node] = next;
    return [next, anchors[next]];
  });
}

/** Each feature's strongest correlations, and whichever others hold a cluster together. */
export function edgesOf(matrix: number[][]): Edge[] {
  const nearest = matrix.flatMap((row, a) =>
    range(row.length)
      .filter((b) => b !== a)
      .sort((b, c) => Math.abs(row[c]) - Math.abs(row[b]))
      .slice(0, EDGES_OF_A_NODE)
      .map((b) => [a, b]),
  );
  const pairs = [...strongestTree(matrix), ...nearest].map(([a, b]) => [Math.min(a, b), Math.max(a, b)]);
  return [
    ...new Map(pairs.map(([a, b]) => [a * matrix.length + b, { a, b, correlation: matrix[a][b] }])).values(),
  ];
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

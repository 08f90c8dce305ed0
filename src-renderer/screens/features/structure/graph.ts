import { group, maxIndex, median, range } from 'd3';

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
  const anchors = matrix.map(() => 0);
  const strengths = matrix.map((row) => Math.abs(row[0]));
  return range(1, matrix.length).map(() => {
    const [next] = outside.splice(
      maxIndex(outside, (node) => strengths[node]),
      1,
    );
    for (const node of outside) {
      if (Math.abs(matrix[next][node]) <= strengths[node]) continue;
      strengths[node] = Math.abs(matrix[next][node]);
      anchors[node] = next;
    }
    return [next, anchors[next]];
  });
}

/** One pass, as sorting every row of a wide matrix would freeze the window. */
function strongestOf(row: number[], own: number): number[] {
  const best: number[] = [];
  let floor = -1;
  row.forEach((value, other) => {
    if (other === own || Math.abs(value) <= floor) return;
    best.push(other);
    best.sort((a, b) => Math.abs(row[b]) - Math.abs(row[a])).splice(EDGES_OF_A_NODE);
    if (best.length === EDGES_OF_A_NODE) floor = Math.abs(row[best[EDGES_OF_A_NODE - 1]]);
  });
  return best;
}

/** Each feature's strongest correlations, and whichever others hold a cluster together. */
export function edgesOf(matrix: number[][]): Edge[] {
  const nearest = matrix.flatMap((row, a) => strongestOf(row, a).map((b) => [a, b]));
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

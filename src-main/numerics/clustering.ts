import { range } from 'd3-array';

/** A leaf has no parts. */
export interface Cluster {
  members: number[];
  /** The mean distance between its two parts. */
  height: number;
  parts: Cluster[];
}

/** Of the four ways to set two runs of leaves end to end, the one with the closest pair at the join. */
function joined(a: number[], b: number[], distance: (a: number, b: number) => number): number[] {
  const ways = [a, a.toReversed()].flatMap((left) => [b, b.toReversed()].map((right) => [left, right]));
  const gap = ([left, right]: number[][]): number => distance(left[left.length - 1], right[0]);
  return ways.reduce((best, way) => (gap(way) < gap(best) ? way : best)).flat();
}

/** Average linkage by the nearest-neighbour chain, in quadratic time. The root's members have alike items adjacent. */
export function clusterTree(count: number, distance: (a: number, b: number) => number): Cluster {
  const gaps = range(count).map((a) => new Float64Array(count).map((_, b) => distance(a, b)));
  const clusters: Cluster[] = range(count).map((item) => ({ members: [item], height: 0, parts: [] }));
  const open = range(count);
  const chain: number[] = [];
  while (open.length > 1) {
    if (chain.length === 0) chain.push(open[0]);
    const a = chain[chain.length - 1];
    // A tie goes to the link before, or the chain could circle for ever.
    let b = chain.at(-2) ?? open[a === open[0] ? 1 : 0];
    for (const other of open) if (other !== a && gaps[a][other] < gaps[a][b]) b = other;
    if (b !== chain.at(-2)) {
      chain.push(b);
      continue;
    }
    chain.length -= 2;
    const parts = [clusters[b], clusters[a]];
    const members = joined(parts[0].members, parts[1].members, distance);
    const share = clusters[a].members.length / members.length;
    clusters[b] = { members, height: gaps[a][b], parts };
    open.splice(open.indexOf(a), 1);
    for (const other of open)
      gaps[other][b] = gaps[b][other] = share * gaps[a][other] + (1 - share) * gaps[b][other];
  }
  return clusters[open[0]];
}

/** The largest clusters that are no higher than `height`. */
export function cutTree(root: Cluster, height: number): number[][] {
  const groups: number[][] = [];
  const pending = [root];
  for (let cluster = pending.pop(); cluster; cluster = pending.pop()) {
    if (cluster.height <= height) groups.push(cluster.members);
    else pending.push(...cluster.parts);
  }
  return groups;
}

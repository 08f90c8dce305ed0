// Scoring first bins each feature at the model's own thresholds. That is exact, and the trees then compare bytes.
import type { Tree, Trees } from '../contract/model/trees.ts';
import { MAX_EDGES } from '../kernels/binning.ts';
import type { BinnedNodes } from '../kernels/trees.ts';
import { getOrInsert } from '../numerics/memo.ts';

export interface PackedTrees {
  /** The nodes' features index these. A feature with more thresholds than a byte can count is several inputs. */
  inputs: { feature: number; edges: Float32Array }[];
  nodes: BinnedNodes & { value: Float64Array };
  /** Each tree's nodes start at one of these, and the last one's end at the last. */
  starts: Uint32Array;
}

/** This cut on bins stands for a distinct threshold of one feature. */
interface Cut {
  threshold: number;
  input: number;
  binThreshold: number;
}

/** Cuts are kept by feature, then by the threshold's float32 bits, as a map finds integers several times faster. */
type Cuts = Map<number, Cut>[];

function cutsOfNodes({ feature, threshold }: Tree, cuts: Cuts): (Cut | undefined)[] {
  const rounded = new Float32Array(threshold);
  const bits = new Int32Array(rounded.buffer);
  return feature.map((index, node) => {
    if (index < 0) return undefined;
    const known = (cuts[index] ??= new Map());
    let cut = known.get(bits[node]);
    if (!cut) known.set(bits[node], (cut = { threshold: rounded[node], input: 0, binThreshold: 0 }));
    return cut;
  });
}

/** Makes the inputs, and gives each cut its place among them. */
function placeCuts(cuts: Cuts): PackedTrees['inputs'] {
  const inputs: PackedTrees['inputs'] = [];
  cuts.forEach((known, feature) => {
    const ascending = [...known.values()].sort((a, b) => a.threshold - b.threshold);
    for (let start = 0; start < ascending.length; start += MAX_EDGES) {
      const some = ascending.slice(start, start + MAX_EDGES);
      some.forEach((cut, rank) => Object.assign(cut, { input: inputs.length, binThreshold: rank + 1 }));
      inputs.push({ feature, edges: Float32Array.from(some, ({ threshold }) => threshold) });
    }
  });
  return inputs;
}

function pack({ trees }: Trees): PackedTrees {
  const cuts: Cuts = [];
  const cutsByTree = trees.map((tree) => cutsOfNodes(tree, cuts));
  const inputs = placeCuts(cuts);

  const starts = new Uint32Array(trees.length + 1);
  trees.forEach((tree, index) => (starts[index + 1] = starts[index] + tree.feature.length));
  const count = starts[trees.length];
  const nodes = {
    feature: new Int32Array(count),
    binThreshold: new Uint8Array(count),
    missingGoesLeft: new Uint8Array(count),
    left: new Uint32Array(count),
    value: new Float64Array(count),
  };
  trees.forEach(({ missingGoesLow, low, value }, index) => {
    nodes.left.set(low, starts[index]);
    nodes.value.set(value, starts[index]);
    for (let node = 0, at = starts[index]; node < low.length; node++, at++) {
      const cut = cutsByTree[index][node];
      nodes.feature[at] = cut?.input ?? -1;
      nodes.binThreshold[at] = cut?.binThreshold ?? 0;
      nodes.missingGoesLeft[at] = missingGoesLow[node] ? 1 : 0;
    }
  });
  return { inputs, nodes, starts };
}

const packed = new WeakMap<Trees, PackedTrees>();

/** Each model is packed once, as one is often scored many times. */
export function packTrees(model: Trees): PackedTrees {
  return getOrInsert(packed, model, () => pack(model));
}

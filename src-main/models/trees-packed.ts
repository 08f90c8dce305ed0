// Scoring first bins each feature at the model's own thresholds. That is exact, and the trees then compare bytes.
import { bisectLeft } from 'd3-array';
import type { Trees } from '../contract/model/trees.ts';
import { MOST_EDGES } from '../kernels/binning.ts';
import type { BinnedNodes } from '../kernels/tree-scoring.ts';

export interface PackedTrees {
  /** What the nodes' features index. A feature with more thresholds than a byte can count is several inputs. */
  inputs: { feature: number; edges: Float32Array }[];
  nodes: BinnedNodes & { value: Float64Array };
  /** Where each tree's nodes start, and where the last one's end. */
  starts: Uint32Array;
}

function thresholdsByFeature({ trees }: Trees): Float32Array[] {
  const found: Set<number>[] = [];
  for (const { feature, threshold } of trees) {
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] >= 0) (found[feature[node]] ??= new Set()).add(Math.fround(threshold[node]));
    }
  }
  return Array.from(found, (thresholds) => Float32Array.from(thresholds ?? []).sort());
}

function pack(model: Trees): PackedTrees {
  const thresholds = thresholdsByFeature(model);
  const inputs: PackedTrees['inputs'] = [];
  const firstInput = thresholds.map((edges, feature) => {
    const first = inputs.length;
    for (let start = 0; start < edges.length; start += MOST_EDGES) {
      inputs.push({ feature, edges: edges.subarray(start, start + MOST_EDGES) });
    }
    return first;
  });

  const starts = new Uint32Array(model.trees.length + 1);
  model.trees.forEach((tree, index) => (starts[index + 1] = starts[index] + tree.feature.length));
  const count = starts[model.trees.length];
  const nodes = {
    feature: new Int32Array(count).fill(-1),
    lastLowBin: new Uint8Array(count),
    missingGoesLow: new Uint8Array(count),
    low: new Uint32Array(count),
    value: new Float64Array(count),
  };
  model.trees.forEach(({ feature, threshold, missingGoesLow, low, value }, index) => {
    nodes.low.set(low, starts[index]);
    nodes.value.set(value, starts[index]);
    for (let node = 0, at = starts[index]; node < feature.length; node++, at++) {
      if (feature[node] < 0) continue;
      const rank = bisectLeft(thresholds[feature[node]], Math.fround(threshold[node]));
      nodes.feature[at] = firstInput[feature[node]] + Math.floor(rank / MOST_EDGES);
      nodes.lastLowBin[at] = (rank % MOST_EDGES) + 1;
      nodes.missingGoesLow[at] = Number(missingGoesLow[node]);
    }
  });
  return { inputs, nodes, starts };
}

const packed = new WeakMap<Trees, PackedTrees>();

/** Done once for each model, as one is often scored many times. */
export function packTrees(model: Trees): PackedTrees {
  const result = packed.get(model) ?? pack(model);
  packed.set(model, result);
  return result;
}

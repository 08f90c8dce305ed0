import { bisectRight, range } from 'd3-array';

/** The inner edges of slices with equal numbers of these values, none of which is NaN. Ties leave some slices empty. */
export function equalCountEdges(values: Float32Array, count: number): number[] {
  const sorted = values.toSorted();
  return range(1, count).map((edge) => sorted[Math.floor((edge * sorted.length) / count)]);
}

/** Each value's slice, of at most 256. */
export function slicesOf(values: Float32Array, edges: number[]): Uint8Array {
  const slices = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) slices[at] = bisectRight(edges, values[at]);
  return slices;
}

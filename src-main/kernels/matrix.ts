import { kernels } from './addon.ts';

/** One array for each feature, all of one length. */
export type Columns = readonly Float32Array[];

const native = kernels<{
  crossProducts(left: Columns, right: Columns, weights: Float32Array | undefined, sums: Float64Array): void;
  project(matrix: Float64Array, inputs: Columns, outputs: Columns): void;
}>();

/**
 * The sum over events of weight × left × right, with a row for each of `left`. Without `right` it is `left`,
 * at half the work. Products are float32, so values must be finite and are best centred.
 */
export function crossProducts(
  left: Columns,
  { right, weights }: { right?: Columns; weights?: Float32Array } = {},
): Float64Array {
  const sums = new Float64Array(left.length * (right ?? left).length);
  if (sums.length > 0) native.crossProducts(left, right ?? [], weights, sums);
  return sums;
}

/** One column for each row of the matrix: that row times each event's inputs. */
export function project(matrix: number[][], inputs: Columns): Float32Array[] {
  const outputs = matrix.map(() => new Float32Array(inputs[0].length));
  const cells = new Float64Array(matrix.length * inputs.length);
  matrix.forEach((row, output) => cells.set(row, output * inputs.length));
  native.project(cells, inputs, outputs);
  return outputs;
}

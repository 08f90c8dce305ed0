import { kernels } from './addon.ts';

const native = kernels<{
  argsortFloat32(values: Float32Array, order: Uint32Array): void;
  argsortFloat64(values: Float64Array, order: Uint32Array): void;
  argsortUint32(values: Uint32Array, order: Uint32Array): void;
}>();

/** The positions of the values in ascending order. Ties keep their order, and NaN comes last. */
export function argsort(values: Float32Array | Float64Array | Uint32Array): Uint32Array {
  const order = new Uint32Array(values.length);
  if (values instanceof Float32Array) native.argsortFloat32(values, order);
  else if (values instanceof Float64Array) native.argsortFloat64(values, order);
  else native.argsortUint32(values, order);
  return order;
}

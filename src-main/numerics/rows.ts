/** Rows are ascending indices into a frame. Folds and subsamples are such lists, never copies of the events. */
export type Rows = Uint32Array;

export function allRows(count: number): Rows {
  const rows = new Uint32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** This is several times faster than a typed array's own `filter`. */
export function filterRows(rows: Rows, keep: (row: number, position: number) => boolean): Rows {
  const kept = new Uint32Array(rows.length);
  let count = 0;
  for (let position = 0; position < rows.length; position++) {
    if (keep(rows[position], position)) kept[count++] = rows[position];
  }
  return kept.subarray(0, count);
}

/** Sets the parts end to end. */
export function joined<T extends Uint8Array | Uint32Array | Float32Array | Float64Array | BigInt64Array>(
  type: new (length: number) => T,
  parts: ArrayLike<T[number]>[],
): T {
  const whole = new type(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part as never, start);
    start += part.length;
  }
  return whole;
}

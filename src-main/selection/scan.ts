import { gather, type NumberArray } from '../kernels/gather.ts';
import type { Rows } from '../numerics/rows.ts';
import type { Batch, BatchColumn, Values } from '../io/batch.ts';
import type { Events, Selector } from './events.ts';
import type { OpenSource } from './schema.ts';

function pick<T extends Values>(values: T, positions: Uint32Array): T {
  // The kernel goes by the width of an element, so it serves 64-bit integers too.
  return (
    Array.isArray(values)
      ? Array.from(positions, (at) => values[at])
      : gather(values as NumberArray, positions)
  ) as T;
}

function pickRows({ values, offsets, valid }: BatchColumn, rows: Uint32Array): BatchColumn {
  if (!offsets) return { values: pick(values, rows), valid: valid && pick(valid, rows) };
  const starts = new Uint32Array(rows.length + 1);
  rows.forEach((row, at) => (starts[at + 1] = starts[at] + offsets[row + 1] - offsets[row]));
  const elements = new Uint32Array(starts[rows.length]);
  rows.forEach((row, at) => {
    for (let element = starts[at]; element < starts[at + 1]; element++)
      elements[element] = offsets[row] + element - starts[at];
  });
  return { ...pickRows({ values, valid }, elements), offsets: starts };
}

export interface Scanned extends Batch {
  source: OpenSource;
  /** Which of the analysis's rows these are. */
  indices: Rows;
}

/** Streams values of any type at the given rows. */
export async function* scanRows(events: Events, select: Selector, rows: Rows): AsyncGenerator<Scanned> {
  let [start, done] = [0, 0];
  for await (const { source, ...chunk } of events.chunks(select)) {
    const from = done;
    while (done < rows.length && rows[done] < start + chunk.rows) done++;
    const indices = rows.subarray(from, done);
    const positions = indices.length === chunk.rows ? null : indices.map((row) => row - start);
    start += chunk.rows;
    if (indices.length === 0) continue;
    const columns = (chunk.columns as BatchColumn[]).map((column) =>
      positions ? pickRows(column, positions) : column,
    );
    yield { source, indices, rows: indices.length, columns };
  }
}

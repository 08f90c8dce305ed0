import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { Frame } from '../../../frames/frame.ts';
import { joined } from '../../../numerics/rows.ts';
import type { Input } from '../columns/computation.ts';
import type { Event } from '../columns/vectors.ts';

/** Few enough that their distances to every stored point fit WebAssembly's memory. */
const BATCH_ROWS = 64;

/** The graph's first output, with its rows end to end, from onnxruntime. */
async function runGraph(
  bytes: Uint8Array,
  count: number,
  inputsOf: (first: number, rows: number) => Record<string, Tensor>,
): Promise<Float32Array> {
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary ??= await readFile(createRequire(import.meta.url).resolve('#onnx-runtime'));
  const session = await InferenceSession.create(bytes);
  const batches: Float32Array[] = [];
  try {
    for (let first = 0; first < count; first += BATCH_ROWS) {
      const answers = await session.run(inputsOf(first, Math.min(BATCH_ROWS, count - first)));
      batches.push(answers[session.outputNames[0]].data as Float32Array);
    }
  } finally {
    await session.release();
  }
  return joined(Float32Array, batches);
}

export function runOnFeatures(bytes: Uint8Array, frame: Frame): Promise<Float32Array> {
  const [columns, ids] = [frame.columns.map((column) => column.values()), frame.eventIds()];
  return runGraph(bytes, frame.rowCount, (first, rows) => {
    const values = new Float32Array(rows * columns.length).map(
      (_, at) => columns[at % columns.length][first + Math.floor(at / columns.length)],
    );
    return {
      input: new Tensor(values, [rows, columns.length]),
      ...(ids && { event: new Tensor(ids.slice(first, first + rows)) }),
    };
  });
}

const TENSOR_TYPES = { double: 'float64', int64: 'int64', uint64: 'uint64', text: 'string' } as const;

export function runOnColumns(bytes: Uint8Array, inputs: Input[], events: Event[]): Promise<Float32Array> {
  return runGraph(bytes, events.length, (first, rows) => {
    const cellsOf = (at: number): unknown => events.slice(first, first + rows).map((event) => event[at]);
    return Object.fromEntries(
      inputs.map(({ stored, passedAs }, at) => [
        stored,
        new Tensor(TENSOR_TYPES[passedAs], cellsOf(at) as number[]),
      ]),
    );
  });
}

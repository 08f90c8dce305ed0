import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { Frame } from '../../../frames/frame.ts';

/** Few enough that their distances to every stored point fit WebAssembly's memory. */
const BATCH_ROWS = 64;

/** The graph's [N, 2] output for the frame, end to end, from onnxruntime. */
export async function runGraph(bytes: Uint8Array, frame: Frame): Promise<Float32Array> {
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary ??= await readFile(createRequire(import.meta.url).resolve('#onnx-runtime'));
  const session = await InferenceSession.create(bytes);
  const [columns, ids] = [frame.columns.map((column) => column.values()), frame.eventIds()];
  const outputs = new Float32Array(2 * frame.rowCount);
  try {
    for (let first = 0; first < frame.rowCount; first += BATCH_ROWS) {
      const rows = Math.min(BATCH_ROWS, frame.rowCount - first);
      const values = new Float32Array(rows * columns.length).map(
        (_, at) => columns[at % columns.length][first + Math.floor(at / columns.length)],
      );
      const { output } = await session.run({
        input: new Tensor(values, [rows, columns.length]),
        ...(ids && { event: new Tensor(ids.slice(first, first + rows)) }),
      });
      outputs.set(output.data as Float32Array, 2 * first);
    }
  } finally {
    await session.release();
  }
  return outputs;
}

import { sum } from 'd3-array';
import type { Model } from '../../contract/model/file.ts';
import type { Inputs } from './source.ts';
import { type Counted, countedExtremes, mergeExtremes } from '../../inspection/extremes.ts';
import { memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { margins } from '../../models/score.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';

/** Enough values at a time to keep every core busy, and few enough to stay small. */
const VALUES_PER_BLOCK = 1 << 20;

function joined<T extends Float32Array | Float64Array | Uint8Array | BigInt64Array>(pieces: T[]): T {
  if (pieces.length === 1) return pieces[0];
  const whole = new (pieces[0].constructor as new (length: number) => T)(sum(pieces, ({ length }) => length));
  let start = 0;
  for (const piece of pieces) {
    whole.set(piece as never, start);
    start += piece.length;
  }
  return whole;
}

/** NaN for a row that fails the preselection. */
function scoreBlock(
  { recipe, classifier }: Model,
  block: Inputs[],
  floats: Float32Array[],
  rows: number,
): Float64Array {
  const columns = recipe.features.map((name, index) => memoryColumn(name, floats[index]));
  // Scoring reads no keys or weights.
  const frame = {
    ...memoryFrame(columns, {
      labels: new Uint8Array(rows),
      keys: new Uint32Array(),
      weights: new Float64Array(),
    }),
    eventIds: () => block[0].eventIds && joined(block.map(({ eventIds }) => eventIds as BigInt64Array)),
  };
  if (!block[0].passed) return margins(classifier, frame);
  const passed = joined(block.map((inputs) => inputs.passed as Uint8Array));
  const passing = filterRows(allRows(rows), (row) => passed[row] === 1);
  const all = new Float64Array(rows).fill(NaN);
  if (passing.length > 0)
    margins(classifier, frame, passing).forEach((margin, at) => (all[passing[at]] = margin));
  return all;
}

/** Scores rows in large blocks, and hands out their margins in whatever numbers are asked for. */
export class Scorer {
  /** Of the watched columns, over the rows so far. */
  readonly extremes = new Map<string, Counted>();
  readonly #watched: ReadonlyMap<string, number>;
  readonly #model: Model;
  readonly #inputs: AsyncIterator<Inputs>;
  #ready: Float64Array = new Float64Array(0);

  constructor(model: Model, inputs: AsyncIterable<Inputs>, watched: ReadonlyMap<string, number>) {
    this.#watched = watched;
    this.#model = model;
    this.#inputs = inputs[Symbol.asyncIterator]();
  }

  async take(count: number): Promise<Float64Array> {
    const pieces: Float64Array[] = [];
    for (let wanted = count; wanted > 0;) {
      if (this.#ready.length === 0) this.#ready = await this.#nextBlock();
      const piece = this.#ready.subarray(0, wanted);
      this.#ready = this.#ready.subarray(piece.length);
      pieces.push(piece);
      wanted -= piece.length;
    }
    return count > 0 ? joined(pieces) : new Float64Array();
  }

  async close(): Promise<void> {
    await this.#inputs.return?.();
  }

  async #nextBlock(): Promise<Float64Array> {
    const block: Inputs[] = [];
    let rows = 0;
    while (rows * Math.max(16, this.#model.recipe.features.length) < VALUES_PER_BLOCK) {
      const next = await this.#inputs.next();
      if (next.done) break;
      block.push(next.value);
      rows += next.value.rows;
    }
    if (rows === 0) throw new Error('The file gave fewer rows to score than it has.');
    const floats = block[0].features.map((_, index) => joined(block.map(({ features }) => features[index])));
    await Promise.all(
      [...this.#watched].map(async ([name, place]) => {
        const [before, own] = [this.extremes.get(name), await countedExtremes(floats[place])];
        this.extremes.set(name, before ? mergeExtremes(before, own) : own);
      }),
    );
    return scoreBlock(this.#model, block, floats, rows);
  }
}

import type { Model } from '../../contract/model/file.ts';
import type { Inputs } from './source.ts';
import { mergeExtremes } from '../../inspection/extremes.ts';
import { type Extremes, extremesOf } from '../../inspection/profile.ts';
import { memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { margins } from '../../models/score.ts';
import { allRows, filterRows, joined } from '../../numerics/rows.ts';

/** Enough values at a time to keep every core busy, and few enough to stay small. */
const VALUES_PER_BLOCK = 1 << 20;

/** NaN for a row that fails the preselection. */
function scoreBlock(
  { recipe, classifier }: Model,
  block: Inputs[],
  floats: Float32Array[],
  rows: number,
): Float64Array {
  const columns = recipe.features.map((name, index) => memoryColumn(name, floats[index]));
  const eventIds = block.flatMap((inputs) => inputs.eventIds ?? []);
  // Scoring reads no keys or weights.
  const frame = {
    ...memoryFrame(columns, {
      labels: new Uint8Array(rows),
      keys: new Uint32Array(),
      weights: new Float64Array(),
    }),
    eventIds: () => block[0].eventIds && joined(BigInt64Array, eventIds),
  };
  if (!block[0].passed) return margins(classifier, frame);
  const masks = block.flatMap((inputs) => inputs.passed ?? []);
  const passed = joined(Uint8Array, masks);
  const passing = filterRows(allRows(rows), (row) => passed[row] === 1);
  const all = new Float64Array(rows).fill(NaN);
  if (passing.length > 0)
    margins(classifier, frame, passing).forEach((margin, at) => (all[passing[at]] = margin));
  return all;
}

/** Scores rows in large blocks, and hands out their margins in whatever numbers are asked for. */
export class Scorer {
  /** Of the watched columns, over the rows so far. */
  readonly extremes = new Map<string, Extremes>();
  readonly #inputs: AsyncIterator<Inputs>;
  #ready: Float64Array = new Float64Array(0);

  constructor(
    private readonly model: Model,
    inputs: AsyncIterable<Inputs>,
    private readonly watched: ReadonlyMap<string, number>,
  ) {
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
    return joined(Float64Array, pieces);
  }

  async close(): Promise<void> {
    await this.#inputs.return?.();
  }

  async #nextBlock(): Promise<Float64Array> {
    const block: Inputs[] = [];
    let rows = 0;
    while (rows * Math.max(16, this.model.recipe.features.length) < VALUES_PER_BLOCK) {
      const next = await this.#inputs.next();
      if (next.done) break;
      block.push(next.value);
      rows += next.value.rows;
    }
    if (rows === 0) throw new Error('The file gave fewer rows to score than it has.');
    const floats = block[0].features.map((first, index) => {
      const pieces = block.map(({ features }) => features[index]);
      return pieces.length === 1 ? first : joined(Float32Array, pieces);
    });
    await Promise.all(
      [...this.watched].map(async ([name, place]) => {
        const [before, own] = [this.extremes.get(name), await extremesOf(floats[place])];
        this.extremes.set(name, before ? mergeExtremes(before, own) : own);
      }),
    );
    return scoreBlock(this.model, block, floats, rows);
  }
}

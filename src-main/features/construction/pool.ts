// The candidates that a search has yet to keep or to refuse.
import { quoteName } from '../../contract/expressions.ts';
import type { FoundParticle } from '../../contract/particles.ts';
import type { FrameColumn, TrainingSet } from '../../frames/frame.ts';
import { batches } from '../../numerics/slices.ts';
import { screenPairs } from '../pairs.ts';
import { type Candidate, combinations } from './candidate.ts';
import { evaluatorOf } from './evaluate.ts';
import { generalCandidates, type Operand, operandOf } from './general.ts';
import { kinematicCandidates } from './kinematics.ts';
import { coarseBins } from './screen.ts';

/** General formulas are made of this many features: fewer beside particles, which promise more. */
const MAX_OPERANDS = { alone: 24, besideParticles: 8 };
const MAX_SCREENED_IN_PAIRS = 2000;
const MAX_HIDDEN_PAIRS = 20;
/** A deeper formula can no longer be read. */
const MAX_DEPTH = 2;
const COMPUTED_AT_ONCE = 32;

export type Entry = Candidate & { bins: Uint8Array };

function columnOperand(column: FrameColumn): Operand {
  const { name } = column;
  return operandOf({ name, title: name, expression: quoteName(name), depth: 0 }, column.values());
}

export class Pool {
  readonly entries = new Set<Entry>();
  readonly valuesOf: (expression: string) => Float32Array;
  readonly #offered = new Set<string>();
  readonly #operands: Operand[];

  /** `inputs` are the columns that formulas may build on, the most promising first. */
  constructor(training: TrainingSet, particles: FoundParticle[], inputs: FrameColumn[]) {
    const { frame } = training;
    this.valuesOf = evaluatorOf(frame);
    const presenceOf = (expression: string): number =>
      this.valuesOf(expression).filter(Number.isFinite).length / frame.rowCount;
    this.#offer(kinematicCandidates(particles, presenceOf));

    // An azimuth, or a component across the beam, means nothing but through its particle.
    const directions =
      particles.length > 1 ? particles.flatMap(({ columns: { phi, px, py } }) => [phi, px, py]) : [];
    const free = inputs.filter(({ name }) => !directions.includes(name));
    const most = particles.length > 1 ? MAX_OPERANDS.besideParticles : MAX_OPERANDS.alone;
    this.#operands = free.slice(0, most).map(columnOperand);
    this.#offer(combinations(this.#operands, 2).flatMap(([a, b]) => generalCandidates(a, b)));
    if (free.length <= most) return;

    // Two features that separate only together offer a tree no first split, and so are not among its most used.
    const columns = free.slice(0, MAX_SCREENED_IN_PAIRS);
    const { pairs } = screenPairs({ ...training, frame: { ...frame, columns } }, () => undefined);
    for (const { features } of pairs.slice(0, MAX_HIDDEN_PAIRS)) {
      const [a, b] = columns.filter(({ name }) => features.includes(name)).map(columnOperand);
      this.#offer(generalCandidates(a, b));
    }
  }

  get tried(): number {
    return this.#offered.size;
  }

  /** Takes a candidate out, and offers what can be built on it. */
  keep(entry: Entry): void {
    this.entries.delete(entry);
    if (entry.depth >= MAX_DEPTH) return;
    const operand = operandOf(entry, this.valuesOf(entry.expression));
    this.#offer(this.#operands.flatMap((other) => generalCandidates(operand, other)));
    this.#operands.push(operand);
  }

  #offer(candidates: Candidate[]): void {
    const fresh = candidates.filter(
      ({ expression }) => !this.#offered.has(expression) && this.#offered.add(expression),
    );
    for (const some of batches(fresh, COMPUTED_AT_ONCE)) {
      const bins = coarseBins(some.map(({ expression }) => this.valuesOf(expression)));
      some.forEach((candidate, at) => this.entries.add({ ...candidate, bins: bins[at] }));
    }
  }
}

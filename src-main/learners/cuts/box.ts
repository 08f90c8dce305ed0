import type { TrainingData } from '../training-set.ts';
import { type Grid, MISSING, SLOTS } from './grid.ts';

/** A span holds the bins of one feature that pass: from `first` to `last`, and perhaps that of missing values. */
export interface Span {
  first: number;
  last: number;
  missing: boolean;
}

const holds = ({ first, last, missing }: Span, bin: number): boolean =>
  bin === MISSING ? missing : bin >= first && bin <= last;

/**
 * A box has a span for each feature, and keeps each feature's histogram of the events that pass all the others' spans.
 * Moving an edge costs only the events that it crosses.
 */
export class Box {
  readonly spans: Span[];
  /** These spans pass everything. */
  readonly open: readonly Span[];
  /** They are indexed by feature, bin and label. */
  readonly #histograms: Float64Array;
  /** Each event has the number of spans that it fails, and the sum of their features, which names a lone one. */
  readonly #failures: Int32Array;
  readonly #culprits: Int32Array;

  constructor(
    private readonly grid: Grid,
    private readonly events: TrainingData,
  ) {
    this.open = grid.edges.map(({ length }) => ({ first: 0, last: length, missing: true }));
    this.spans = [...this.open];
    this.#histograms = new Float64Array(2 * SLOTS * grid.edges.length);
    this.#failures = new Int32Array(events.labels.length);
    this.#culprits = new Int32Array(events.labels.length);
    for (let event = 0; event < events.labels.length; event++) this.#count(event, 1);
  }

  /** Counts the conditions that a span takes to write down. */
  conditions(feature: number, { first, last, missing } = this.spans[feature]): number {
    return Number(first > 0) + Number(last < this.open[feature].last) + Number(!missing);
  }

  set(feature: number, span: Span): void {
    for (let bin = 0; bin < SLOTS; bin++) {
      const change = Number(holds(this.spans[feature], bin)) - Number(holds(span, bin));
      if (change === 0) continue;
      for (const event of this.grid.members[feature][bin]) {
        this.#count(event, -1);
        this.#failures[event] += change;
        this.#culprits[event] += change * feature;
        this.#count(event, 1);
      }
    }
    this.spans[feature] = span;
  }

  /** Gives the weight of background that passes. */
  background(): number {
    let total = 0;
    for (let bin = 0; bin < SLOTS; bin++) if (holds(this.spans[0], bin)) total += this.#histograms[2 * bin];
    return total;
  }

  /** Gives the weights, at `2 * bin + label`, of the events that pass every other feature's span. */
  histogram(feature: number): Float64Array {
    return this.#histograms.subarray(2 * SLOTS * feature, 2 * SLOTS * (feature + 1));
  }

  #count(event: number, sign: number): void {
    const failures = this.#failures[event];
    if (failures > 1) return;
    const features = this.spans.length;
    const { bins } = this.grid;
    const label = this.events.labels[event];
    const weight = sign * this.events.weights[event];
    const from = failures === 0 ? 0 : this.#culprits[event];
    for (let feature = from, end = failures === 0 ? features : from + 1; feature < end; feature++) {
      this.#histograms[2 * (SLOTS * feature + bins[event * features + feature]) + label] += weight;
    }
  }
}

import { range } from 'd3-array';
import type { FeatureEffect } from '../../contract/runs/shapley.ts';

/** How some events came by their margins. Each column has an element for each event. */
export interface Explanation {
  /** The margin before any feature is known. With the values it sums to the event's margin. */
  base: Float64Array;
  /** One column for each feature. */
  values: Float64Array[];
  /** One standard deviation of each value, which is 0 where nothing was estimated. */
  errors: Float64Array[];
}

export function emptyExplanation(features: number, events: number, base = 0): Explanation {
  const columns = (): Float64Array[] => range(features).map(() => new Float64Array(events));
  return { base: new Float64Array(events).fill(base), values: columns(), errors: columns() };
}

export const columnsOf = ({ base, values, errors }: Explanation): Float64Array[] => [
  base,
  ...values,
  ...errors,
];

function totalSize(values: Float64Array): number {
  let total = 0;
  for (let event = 0; event < values.length; event++) total += Math.abs(values[event]);
  return total;
}

/** Averages the sizes of each feature's values and errors, over all the events that it is given. */
export class Effects {
  readonly #totals: FeatureEffect[];
  #events = 0;

  constructor(features: string[]) {
    this.#totals = features.map((name) => ({ name, size: 0, error: 0 }));
  }

  add({ base, values, errors }: Explanation): this {
    this.#events += base.length;
    this.#totals.forEach((total, feature) => {
      total.size += totalSize(values[feature]);
      total.error += totalSize(errors[feature]);
    });
    return this;
  }

  largestFirst(): FeatureEffect[] {
    const events = this.#events || 1;
    return this.#totals
      .map(({ name, size, error }) => ({ name, size: size / events, error: error / events }))
      .sort((a, b) => b.size - a.size);
  }
}

import { sum } from 'd3-array';
import { weightedSums } from '../../kernels/linear.ts';
import { type Columns, crossProducts } from '../../kernels/matrix.ts';
import { scaledWeights } from '../../kernels/strata.ts';
import { classWeights } from '../../frames/classes.ts';

export interface Moments {
  /** They are indexed by label. */
  means: number[][];
  /** It is taken about each event's own class's means, with its rows end to end. */
  covariance: Float64Array;
}

/** The inputs are scaled, so their means are small enough beside their spread to be subtracted afterwards. */
export function momentsOf(inputs: Columns, events: { labels: Uint8Array; weights: Float64Array }): Moments {
  const totals = classWeights(events);
  const total = sum(totals);
  const covariance = crossProducts(inputs, { weights: new Float32Array(events.weights) });
  const means = [0, 1].map((label) => {
    if (totals[label] === 0) return inputs.map(() => 0);
    const divisors = [Infinity, Infinity].with(label, totals[label]);
    return [...weightedSums(inputs, scaledWeights(events, divisors, 1))];
  });
  const [background, signal] = means;
  for (let i = 0, cell = 0; i < inputs.length; i++) {
    for (let j = 0; j < inputs.length; j++, cell++) {
      const between = totals[0] * (background[i] * background[j]) + totals[1] * (signal[i] * signal[j]);
      covariance[cell] = (covariance[cell] - between) / total;
    }
  }
  return { means, covariance };
}

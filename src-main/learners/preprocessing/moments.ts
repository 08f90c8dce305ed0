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
export function momentsOf(inputs: Columns, events: Parameters<typeof classWeights>[0]): Moments {
  const totals = classWeights(events);
  const total = sum(totals);
  const covariance = crossProducts(inputs, { weights: new Float32Array(events.weights) });
  const means = Array.from(totals, (_, label) => {
    if (totals[label] === 0) return inputs.map(() => 0);
    const divisors = Array.from(totals, (own, at) => (at === label ? own : Infinity));
    return [...weightedSums(inputs, scaledWeights(events, divisors, 1))];
  });
  for (let i = 0, cell = 0; i < inputs.length; i++) {
    for (let j = 0; j < inputs.length; j++, cell++) {
      let between = 0;
      for (let label = 0; label < means.length; label++)
        between += totals[label] * (means[label][i] * means[label][j]);
      covariance[cell] = (covariance[cell] - between) / total;
    }
  }
  return { means, covariance };
}

import { effectiveCount } from '../contract/histogram.ts';
import type { TwoSampleTest } from '../contract/performance.ts';
import { type Ranked, rankEvents, type Scored } from './scored.ts';

/** The upper tail of Kolmogorov's distribution. */
export function kolmogorovTail(x: number): number {
  // The series converges slowly towards 0, where the tail is 1 to double precision.
  if (x < 0.17) return 1;
  let tail = 0;
  for (let term = 40; term >= 1; term--) tail = 2 * Math.exp(-2 * (term * x) ** 2) - tail;
  return Math.min(tail, 1);
}

function effectiveEvents({ labels, weights, totals }: Ranked, label: number): number {
  let squared = 0;
  for (let rank = 0; rank < labels.length; rank++) if (labels[rank] === label) squared += weights[rank] ** 2;
  return effectiveCount(totals[label], squared);
}

/** Compares one class of `first` with one of `second`. Effective counts keep weights from raising false alarms. */
export function kolmogorovSmirnov(
  first: Ranked,
  firstLabel: number,
  second: Ranked,
  secondLabel: number,
): TwoSampleTest {
  const [a, b] = [first.margins, second.margins];
  let distance = 0;
  let gap = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const value = j === b.length || (i < a.length && a[i] > b[j]) ? a[i] : b[j];
    for (; i < a.length && !(a[i] < value); i++) {
      if (first.labels[i] === firstLabel) gap += first.weights[i] / first.totals[firstLabel];
    }
    for (; j < b.length && !(b[j] < value); j++) {
      if (second.labels[j] === secondLabel) gap -= second.weights[j] / second.totals[secondLabel];
    }
    distance = Math.max(distance, Math.abs(gap));
  }
  const [n, m] = [effectiveEvents(first, firstLabel), effectiveEvents(second, secondLabel)];
  return { distance, p: kolmogorovTail(distance * Math.sqrt((n * m) / (n + m))) };
}

/** Events with a variable in place of the margin. Missing values rank lowest, so that their share is compared too. */
export function withVariable(events: Omit<Scored, 'margins'>, values: Float32Array): Scored {
  return {
    ...events,
    margins: new Float64Array(values).map((value) => (Number.isNaN(value) ? -Infinity : value)),
  };
}

/** Whether a variable is distributed alike in the events labelled 1 and those labelled 0. */
export function compareGroups(events: Omit<Scored, 'margins'>, values: Float32Array): TwoSampleTest {
  const ranked = rankEvents(withVariable(events, values));
  return kolmogorovSmirnov(ranked, 1, ranked, 0);
}

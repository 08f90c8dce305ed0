import type { TwoSampleTest } from '../contract/performance.ts';
import { roc } from '../kernels/roc.ts';
import { effectiveCounts } from '../frames/classes.ts';
import { type Ranked, rankEvents, type Scored } from './scored.ts';

/** The upper tail of Kolmogorov's distribution. */
export function kolmogorovTail(x: number): number {
  // The series converges slowly towards 0, where the tail is 1 to double precision.
  if (x < 0.17) return 1;
  let tail = 0;
  for (let term = 40; term >= 1; term--) tail = 2 * Math.exp(-2 * (term * x) ** 2) - tail;
  return Math.min(tail, 1);
}

/** Compares one class of `first` with one of `second`. Effective counts keep weights from raising false alarms. */
export function kolmogorovSmirnov(
  first: Ranked,
  firstLabel: number,
  second: Ranked,
  secondLabel: number,
): TwoSampleTest {
  const distance = roc.largestGap(first, firstLabel === 1, second, secondLabel === 1);
  const [n, m] = [effectiveCounts(first.events)[firstLabel], effectiveCounts(second.events)[secondLabel]];
  return { distance, p: kolmogorovTail(distance * Math.sqrt((n * m) / (n + m))) };
}

/** Events with a variable in place of the margin. Missing values rank lowest, so that their share is compared too. */
export function withVariable(events: Omit<Scored, 'margins'>, values: Float32Array): Scored {
  const margins = new Float64Array(values);
  for (let row = 0; row < margins.length; row++) if (Number.isNaN(margins[row])) margins[row] = -Infinity;
  return { ...events, margins };
}

/** Whether a variable is distributed alike in the events labelled 1 and those labelled 0. */
export function compareGroups(events: Omit<Scored, 'margins'>, values: Float32Array): TwoSampleTest {
  const ranked = rankEvents(withVariable(events, values));
  return kolmogorovSmirnov(ranked, 1, ranked, 0);
}

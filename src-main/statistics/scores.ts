/** Models give margins (log-odds), which keep their order where scores would round to 1. */
export function scoreOf(margin: number): number {
  return 1 / (1 + Math.exp(-margin));
}

/** A reweighter's margin is the logarithm of its factor. */
export const factorOf = (margin: number, cap: number): number => Math.min(Math.exp(margin), cap);

export function marginOf(score: number): number {
  return Math.log(score / (1 - score));
}

function roundScores(): number[] {
  const steps = Array.from({ length: 489 }, (_, step) => (step + 6) / 500);
  const tail = [3, 4, 5, 6, 7].flatMap((digits) =>
    [10, 9, 8, 7, 6, 5, 4, 3, 2].map((step) => step / 10 ** digits),
  );
  const high = tail.map((gap) => Number((1 - gap).toFixed(7)));
  return [...tail, ...steps, ...high].sort((a, b) => b - a);
}

/** Tightest first. Every table has these cuts, so one that is chosen on some events is reported exactly on others. */
export const ROUND_SCORES = roundScores();

/** The number of unweighted events that would give the same relative error. */
export function effectiveCount(weight: number, weightSquared: number): number {
  return weightSquared > 0 ? (weight * weight) / weightSquared : 0;
}

// From a model's outputs to what they mean: a probability for each class, a discriminant's margin, or values.
import type { Discriminant, ModelTarget } from '../contract/target.ts';

/** Gives log Σ weight × exp(logit), taken about the largest term so that nothing overflows. */
export function logSumExp(logits: Float64Array[], weights = logits.map(() => 1)): Float64Array {
  const terms = logits.flatMap((own, label) => (weights[label] > 0 ? { own, weight: weights[label] } : []));
  const { length } = logits[0];
  const [largest, sums] = [new Float64Array(length).fill(-Infinity), new Float64Array(length)];
  for (const { own } of terms)
    for (let event = 0; event < length; event++) largest[event] = Math.max(largest[event], own[event]);
  for (const { own, weight } of terms)
    for (let event = 0; event < length; event++)
      sums[event] += weight * Math.exp(own[event] - largest[event]);
  for (let event = 0; event < length; event++) sums[event] = largest[event] + Math.log(sums[event]);
  return sums;
}

export const logSigmoid = (margin: number): number =>
  Math.min(margin, 0) - Math.log1p(Math.exp(-Math.abs(margin)));

export function discriminantMargins(
  logits: Float64Array[],
  { signal, background }: Discriminant,
): Float64Array {
  const [above, below] = [signal, background].map((weights) => logSumExp(logits, weights));
  return above.map((value, event) => value - below[event]);
}

/** Gives a column for each class. One output is the log-odds of the second of two. */
export function logProbabilities(outputs: Float64Array[]): Float64Array[] {
  const logits = outputs.length > 1 ? outputs : [new Float64Array(outputs[0].length), outputs[0]];
  const normaliser = logSumExp(logits);
  return logits.map((own) => own.map((logit, event) => logit - normaliser[event]));
}

export const probabilities = (outputs: Float64Array[]): Float64Array[] =>
  logProbabilities(outputs).map((own) => own.map(Math.exp));

/** Sorting each event's quantiles stops them crossing, and can only bring them nearer the truth (Chernozhukov et al., 2010). */
export function uncrossed(outputs: Float64Array[]): Float64Array[] {
  const sorted = outputs.map((own) => own.slice());
  for (let last = sorted.length - 1; last > 0; last--) {
    for (let at = 0; at < last; at++) {
      const [low, high] = [sorted[at], sorted[at + 1]];
      for (let event = 0; event < low.length; event++)
        if (low[event] > high[event]) [low[event], high[event]] = [high[event], low[event]];
    }
  }
  return sorted;
}

/** A regression's one prediction, which of several quantiles is the median. */
export const predictionOf = (outputs: Float64Array[], quantiles?: number[]): Float64Array =>
  quantiles ? uncrossed(outputs)[quantiles.indexOf(0.5)] : outputs[0];

/** Gives a column for each of the target's `outputNames`. */
export function linked(outputs: Float64Array[], target: ModelTarget): Float64Array[] {
  if (target.kind === 'classes') return probabilities(outputs);
  return target.quantiles ? uncrossed(outputs) : [];
}

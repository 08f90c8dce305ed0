import type { Analysis } from '../analysis.ts';

/** The setting that says how signal samples weigh against each other in whatever learns from them. */
export interface SignalWeighting {
  signals?: unknown;
}

/** Alternative signals are each judged alone, so their cross-sections must not decide what is learned. */
export function signalWeighting({ samples, evaluation }: Analysis): { signals?: 'equal' } {
  const signals = samples.filter(({ role }) => role === 'signal' || role === 'labelled');
  // A signal's test sample is no alternative to it.
  const trained = signals.filter(({ use }) => use !== 'test');
  return trained.length > 1 && !evaluation.sumSignals ? { signals: 'equal' } : {};
}

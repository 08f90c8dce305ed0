import type { Report } from '../contract/progress.ts';

export interface JobContext {
  seed: number;
  report: Report<never>;
}

/** Reports a stage as the stretch of the whole from `start` to `end`. */
export function partOf(report: Report<never>, start: number, end: number): Report<never> {
  return ({ fraction, message }) => report({ fraction: start + (end - start) * (fraction ?? 0), message });
}

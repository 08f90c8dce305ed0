import type { Failure } from '../contract/errors.ts';
import type { Progress } from '../contract/progress.ts';
import type { JobName } from './index.ts';

export interface ToChild {
  name: JobName;
  input: unknown;
}

export type FromChild =
  | { type: 'progress'; reports: Progress[] }
  | { type: 'done'; result: unknown; residentBytes: number }
  | { type: 'failed'; failure: Failure };

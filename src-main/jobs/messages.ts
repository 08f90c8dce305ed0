import type { Failure } from '../contract/errors.ts';
import type { Progress } from '../contract/progress.ts';
import type { JobName } from './index.ts';

export interface ToChild {
  name: JobName;
  input: unknown;
}

/** The pipe on which a child replies, one line of JSON for each message. */
export const REPLY_FD = 4;

export type FromChild =
  | { type: 'progress'; reports: Progress[] }
  | { type: 'done'; result: unknown; residentBytes: number }
  | { type: 'failed'; failure: Failure };

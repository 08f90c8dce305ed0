import type { Report } from '../contract/progress.ts';

export interface JobContext {
  seed: number;
  report: Report<never>;
}

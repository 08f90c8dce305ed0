import { availableParallelism } from 'node:os';
import { kernels } from './addon.ts';

const native = kernels<{ setThreads(count: number): void; threadCount(): number }>();

/** Sets how many threads the kernels use, by default one for each core. No result depends on it. */
export function setThreads(count = availableParallelism()): void {
  native.setThreads(count);
}

export function threadCount(): number {
  return native.threadCount();
}

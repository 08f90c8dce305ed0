import { availableParallelism } from 'node:os';
import { kernels } from './addon.ts';

export { instructionSet } from './addon.ts';

const native = kernels<{
  setThreads(count: number): void;
  threadCount(): number;
  /** Ends this process as soon as its standard input closes, whatever it is doing. */
  exitWhenInputEnds(): void;
}>();

export const { exitWhenInputEnds, threadCount } = native;

/** Sets how many threads the kernels use, by default one for each core. No result depends on it. */
export function setThreads(count = availableParallelism()): void {
  native.setThreads(count);
}

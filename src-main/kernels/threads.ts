import { availableParallelism } from 'node:os';
import { kernels } from './addon.ts';

const native = kernels<{
  setThreads(count: number): void;
  threadCount(): number;
  startRehearsal(): void;
  endRehearsal(): Float64Array;
  /** Ends this process as soon as its standard input closes, whatever it is doing. */
  exitWhenInputEnds(): void;
}>();

export const { exitWhenInputEnds, threadCount } = native;

/** Sets how many threads the kernels use, by default one for each core. No result depends on it. */
export function setThreads(count = availableParallelism()): void {
  native.setThreads(count);
}

/** A rehearsal tells how some work would share out among threads. Memory bandwidth and the cost of waking threads are left out. */
export interface Rehearsal {
  /** These are shares of the time on one thread: that outside parallel loops, and that in the longest task of each. */
  serialShare: number;
  longestTaskShare: number;
  speedUp: number;
}

/** Runs `work` on this thread alone, but split as for `threads`, which may be more than there are cores. */
export function rehearse(threads: number, work: () => void): Rehearsal {
  const before = threadCount();
  setThreads(threads);
  native.startRehearsal();
  try {
    const start = performance.now();
    work();
    const seconds = (performance.now() - start) / 1000;
    const [inTasks, inLongestTasks, onBusiestThreads] = native.endRehearsal();
    return {
      serialShare: 1 - inTasks / seconds,
      longestTaskShare: inLongestTasks / seconds,
      speedUp: seconds / (seconds - inTasks + onBusiestThreads),
    };
  } finally {
    native.endRehearsal();
    setThreads(before);
  }
}

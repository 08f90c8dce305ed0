import { kernels } from '../../src-main/kernels/addon.ts';
import { setThreads, threadCount } from '../../src-main/kernels/threads.ts';

const native = kernels<{ startRehearsal(): void; endRehearsal(): Float64Array }>();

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

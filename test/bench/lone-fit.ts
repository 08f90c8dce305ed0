// Run as a script, this times one fit and prints the process's peak memory.
import { fileURLToPath } from 'node:url';
import { setThreads } from '../../src-main/kernels/threads.ts';
import { fitter, FIXED } from './boosting.ts';
import { timed } from './row.ts';
import { tables } from './table.ts';

/** Imported with `import()`, this module is bundled into a file of its own. */
export const script = fileURLToPath(import.meta.url);

if (process.argv[1] === script) {
  const { shape, threads } = JSON.parse(process.argv[2]);
  setThreads(threads);
  const fit = fitter(tables(shape).train.frame(), FIXED);
  // Sampled at each tree, as on Linux the system's own peak starts from the parent's.
  let peak = 0;
  const { seconds } = timed(() => fit(() => (peak = Math.max(peak, process.memoryUsage.rss()))));
  console.log(JSON.stringify({ seconds, megabytes: peak / 2 ** 20 }));
}

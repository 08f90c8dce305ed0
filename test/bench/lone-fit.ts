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
  const { seconds } = timed(fitter(tables(shape).train.frame(), FIXED));
  console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}

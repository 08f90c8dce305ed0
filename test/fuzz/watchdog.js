// Is told the file of each case as it starts, and null between cases.
import { writeSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';

const MAX_BYTES = 2 ** 31;
// Ticks rather than the clock, which runs on while a process is paused.
const [TICK_MILLISECONDS, MAX_TICKS] = [100, 1200];

let [current, ticks] = [null, 0];
parentPort.on('message', (file) => ([current, ticks] = [file, 0]));

setInterval(() => {
  const fault = ++ticks > MAX_TICKS ? 'hangs' : process.memoryUsage.rss() > MAX_BYTES && 'fills the memory';
  if (!current || !fault) return;
  writeSync(2, `Reading ${current} ${fault}.\n`);
  process.kill(process.pid, 'SIGKILL');
}, TICK_MILLISECONDS);

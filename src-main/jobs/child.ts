// The entry of a child process. Its arguments are the parent's process ID and the number of threads.
import { writeFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { toFailure } from '../contract/errors.ts';
import type { Progress } from '../contract/progress.ts';
import { setThreads } from '../kernels/threads.ts';
import { jobs } from './index.ts';
import { type FromChild, REPLY_FD, type ToChild } from './messages.ts';

const REPORT_INTERVAL_MS = 50;

// A job blocks this thread, so only another can notice that the parent has gone.
const WATCHDOG = `
  const { workerData: parent } = require('node:worker_threads');
  setInterval(() => {
    try {
      process.kill(parent, 0);
      if (process.ppid === parent) return;
    } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, 250);
`;

/** A blocking write. `process.send` would queue behind a full pipe until the job let the event loop turn. */
function send(message: FromChild): void {
  writeFileSync(REPLY_FD, `${JSON.stringify(message)}\n`);
}

async function perform({ name, input }: ToChild): Promise<void> {
  let reports: Progress[] = [];
  let lastSent = -Infinity;
  const flush = (): void => {
    send({ type: 'progress', reports });
    reports = [];
    lastSent = performance.now();
  };
  const report = (progress: Progress): void => {
    // Only live points need to be kept; a newer fraction replaces an older one.
    if (reports.at(-1)?.point === undefined) reports.pop();
    reports.push(progress);
    if (performance.now() - lastSent >= REPORT_INTERVAL_MS) flush();
  };
  try {
    const job = await jobs[name]();
    const result = await job(input as never, report);
    flush();
    send({ type: 'done', result, residentBytes: process.memoryUsage.rss() });
  } catch (error) {
    flush();
    send({ type: 'failed', failure: toFailure(error) });
  }
}

const [parent, threads] = process.argv.slice(2).map(Number);
setThreads(threads);
new Worker(WATCHDOG, { eval: true, workerData: parent }).unref();
process.on('message', (message: ToChild) => void perform(message));

import type { JobStatus } from '../../contract/api.ts';
import type { Engine } from '../../engine/engine.ts';
import { printable } from './text.ts';

const BAR_WIDTH = 24;
const LOG_INTERVAL_MS = 5000;

function describe({ title, message, fraction, secondsLeft }: JobStatus): string {
  const share = fraction === null ? '' : `${Math.floor(100 * fraction)}%`;
  const left = secondsLeft === null ? '' : `${Math.ceil(secondsLeft)} s left`;
  return printable([title, message, share, left].filter(Boolean).join(' · '));
}

function eraseLine(): void {
  process.stderr.cursorTo(0);
  process.stderr.clearLine(1);
}

/** A message for people, on standard error, in place of any progress bar. */
export function tell(text: string): void {
  if (process.stderr.isTTY) eraseLine();
  if (text !== '') process.stderr.write(`${printable(text)}\n`);
}

/** Shows the running job on standard error: as a bar on a terminal, and otherwise as a line now and then. */
export function showProgress(engine: Engine): void {
  let lastLogged = performance.now();
  engine.listen((event) => {
    if (event.type !== 'jobs') return;
    const job = event.jobs.find(({ queued }) => !queued);
    if (process.stderr.isTTY) {
      eraseLine();
      if (!job) return;
      const bar = '█'.repeat(Math.round(BAR_WIDTH * (job.fraction ?? 0))).padEnd(BAR_WIDTH, '░');
      process.stderr.write(`${bar} ${describe(job)}`.slice(0, (process.stderr.columns || 80) - 1));
    } else if (job && performance.now() - lastLogged > LOG_INTERVAL_MS) {
      lastLogged = performance.now();
      tell(describe(job));
    }
  });
}

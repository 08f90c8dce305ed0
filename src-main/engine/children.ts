import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { CancelledError, fromFailure } from '../contract/errors.ts';
import type { Report } from '../contract/progress.ts';
import type { JobInput, JobName, JobResult } from '../jobs/index.ts';
import { type FromChild, REPLY_FD, type ToChild } from '../jobs/messages.ts';
import { startChild } from './start-child.ts';

/** One for the long job and one for short jobs. */
const MAX_IDLE = 2;
/** A child that has grown past this is replaced, which is the one sure way to hand its memory back. */
const MAX_IDLE_BYTES = 400e6;
/** The system kills a process that is out of memory, V8 aborts one, and Electron traps. The numbers are Windows's. */
const OUT_OF_MEMORY_ENDS: unknown[] = ['SIGKILL', 'SIGABRT', 134, 'SIGTRAP', 0xe0000008];

export function deathMessage(code: number | null, signal: string | null): string {
  const hint = OUT_OF_MEMORY_ENDS.includes(signal ?? code) ? ' It may have run out of memory.' : '';
  return `The job's process stopped unexpectedly (${signal ?? `exit code ${code}`}).${hint} Nothing else was lost, and the job can be run again.`;
}

/** The child processes that do all heavy work. A job is cancelled by killing its child. */
export class Children {
  readonly #all = new Set<ChildProcess>();
  readonly #idle = new Set<ChildProcess>();

  constructor(private readonly threads: number) {}

  /** Starts a child ahead of need, so that the next job does not wait for it. */
  warm(): void {
    if (this.#idle.size === 0) this.#idle.add(this.#start());
  }

  async run<N extends JobName>(
    name: N,
    input: JobInput<N>,
    report: Report,
    signal: AbortSignal,
  ): Promise<JobResult<N>> {
    if (signal.aborted) throw new CancelledError();
    const [child = this.#start()] = this.#idle;
    this.#idle.delete(child);
    const kill = (): void => void child.kill('SIGKILL');
    signal.addEventListener('abort', kill);
    try {
      const reply = await this.#ask(child, { name, input }, report);
      if (reply.type === 'failed') throw fromFailure(reply.failure);
      if (!signal.aborted && reply.residentBytes < MAX_IDLE_BYTES && this.#idle.size < MAX_IDLE)
        this.#idle.add(child);
      else if (!signal.aborted) this.warm();
      return reply.result as JobResult<N>;
    } catch (error) {
      throw signal.aborted ? new CancelledError() : error;
    } finally {
      signal.removeEventListener('abort', kill);
      if (!this.#idle.has(child)) kill();
    }
  }

  async close(): Promise<void> {
    const exits = [...this.#all].map((child) => once(child, 'exit'));
    for (const child of this.#all) child.kill('SIGKILL');
    await Promise.all(exits);
  }

  #start(): ChildProcess {
    const child = startChild(this.threads);
    // A child that is killed in the middle of a reply leaves half a line, which is never passed on.
    let pending = '';
    (child.stdio[REPLY_FD] as Readable).setEncoding('utf8').on('data', (text: string) => {
      const lines = text.split('\n');
      lines[0] = pending + lines[0];
      pending = lines.pop() ?? '';
      for (const line of lines) child.emit('message', JSON.parse(line));
    });
    this.#all.add(child);
    const forget = (): void => {
      this.#all.delete(child);
      this.#idle.delete(child);
    };
    return child.on('exit', forget).on('error', forget);
  }

  #ask(
    child: ChildProcess,
    request: ToChild,
    report: Report,
  ): Promise<Exclude<FromChild, { type: 'progress' }>> {
    return new Promise((resolve, reject) => {
      const onExit = (code: number | null, signal: string | null): void =>
        reject(new Error(deathMessage(code, signal)));
      const onMessage = (message: FromChild): void => {
        if (message.type === 'progress') return message.reports.forEach((progress) => report(progress));
        child.off('message', onMessage).off('exit', onExit).off('error', reject);
        resolve(message);
      };
      // A write to a dead child fails too, but its exit says more.
      child
        .on('message', onMessage)
        .on('exit', onExit)
        .on('error', reject)
        .send(request, () => undefined);
    });
  }
}

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { startCli } from '../support/cli.ts';

const SAMPLE_EVERY_MS = 10;

/** Of a process and its children, from Linux's /proc. 0 elsewhere, and for a process that has ended. */
function residentBytes(pid: number): number {
  try {
    const own = 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + residentBytes(Number(child)), own);
  } catch {
    return 0;
  }
}

/** Runs a command, and gives its `--json` output with the most memory that its processes held together. */
export async function withPeakMemory(...words): Promise<{ json; bytes: number }> {
  const command = startCli([...words, '--json']);
  let bytes = 0;
  const sampler = setInterval(() => (bytes = Math.max(bytes, residentBytes(command.pid))), SAMPLE_EVERY_MS);
  const [output, errors, [status]] = await Promise.all([
    text(command.stdout),
    text(command.stderr),
    once(command, 'exit'),
  ]);
  clearInterval(sampler);
  if (status !== 0) throw new Error(`Exit status ${status}: ${errors}`);
  return { json: JSON.parse(output), bytes };
}

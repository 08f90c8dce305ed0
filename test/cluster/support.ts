import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startCli } from '../support/cli.ts';

/** Starts a command. `said()` is its standard error so far, and `ended` its status and all that it printed. */
export function begin(words, env) {
  const command = startCli([...words, '--json'], env);
  let stderr = '';
  command.stderr.on('data', (more) => (stderr += more));
  const ended = Promise.all([text(command.stdout), once(command, 'close')]).then(([stdout, [status]]) => ({
    status,
    stdout,
    stderr,
  }));
  return { kill: (signal) => command.kill(signal), said: () => stderr, ended };
}

export async function jsonOf({ ended }) {
  const { status, stdout, stderr } = await ended;
  if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`);
  // How long a fit took is no part of its result.
  return JSON.parse(stdout, (key, value) => (key === 'fitSeconds' ? undefined : value));
}

export const resultOf = (...words) => jsonOf(begin(words));

/** The arrays that have been written anywhere under a folder, each with the `shared` folder that it works in. */
export function arraysUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('array.json'));
  return paths.map((path) => ({
    ...JSON.parse(readFileSync(join(folder, path), 'utf8')),
    shared: join(folder, path, '../../..'),
  }));
}

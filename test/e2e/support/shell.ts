import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI } from './app.ts';

/** Runs a `separatrix …` command in a POSIX shell in the app's folder, and gives what it prints as JSON. */
export function shell(app, command) {
  const env = { ...process.env, NODE: process.execPath, CLI, SEPARATRIX_CACHE: join(app.folder, '.cli') };
  const script = `separatrix() { "$NODE" "$CLI" "$@" --json; }; ${command}`;
  return JSON.parse(execFileSync('sh', ['-c', script], { env, cwd: app.folder, stdio: 'pipe' }).toString());
}

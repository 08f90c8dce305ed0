import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI } from '../../support/browser.ts';

/** Runs a `separatrix …` command in a POSIX shell in the app's folder, and gives what the last one prints as JSON. */
export function shell(app, command) {
  const env = { ...process.env, NODE: process.execPath, CLI, SEPARATRIX_CACHE: join(app.folder, '.cli') };
  const script = `separatrix() { last=$("$NODE" "$CLI" "$@" --json); }; ${command} && printf %s "$last"`;
  return JSON.parse(execFileSync('sh', ['-c', script], { env, cwd: app.folder, stdio: 'pipe' }).toString());
}

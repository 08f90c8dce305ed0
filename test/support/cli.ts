import { execSync, spawn, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { isWindows } from './system.ts';

const entry = resolve(import.meta.dirname, '../../dist/cli.js');

/** Runs the built command to its end. */
export function cli(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [entry, ...args.map(String)], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return { status, stdout, stderr };
}

/** The `--json` output of a command that must succeed. */
export function cliJson(...args) {
  const { status, stdout, stderr } = cli(...args, '--json');
  if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** The `--json` output of a copied command, run in a real shell. */
export function runCopied(command) {
  const env = { ...process.env, NODE: process.execPath, ENTRY: entry };
  // cmd finds the batch file in the folder that it starts in.
  const cwd = isWindows ? resolve(import.meta.dirname, '../windows') : undefined;
  const start = isWindows ? '' : 'separatrix() { "$NODE" "$ENTRY" "$@"; }; ';
  return JSON.parse(execSync(`${start}${command} --json`, { env, cwd, stdio: 'pipe' }));
}

export function startCli(args, env = {}) {
  return spawn(process.execPath, [entry, ...args.map(String)], { env: { ...process.env, ...env } });
}

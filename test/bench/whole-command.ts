// For rows that compare a whole command with a peer's whole script, beside its parts alone.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { threadCount } from '../../src-main/kernels/threads.ts';
import { cliJson } from '../support/cli.ts';
import { type Measurement, pythonPeers, timed } from './row.ts';
import { dataFolder } from './table.ts';

/** As against any peer's script. The targets of the parts alone are higher. */
export const WHOLE = { part: 'whole', target: 2 };

const outputs = join(dataFolder, `outputs-${process.pid}`);
process.on('exit', () => rmSync(outputs, { recursive: true, force: true }));

/** A path for a command to write to, which is gone after the run. */
export function outputFile(name: string): string {
  mkdirSync(outputs, { recursive: true });
  return join(outputs, name);
}

/** From the start of the process to its end. The result is its `--json` output. */
export const timedCommand = (...words: (string | number)[]) =>
  timed(() => cliJson(...words, '--threads', threadCount()));

export const settingWords = (settings: object): string[] =>
  Object.entries(settings).map(([name, value]) => `${name}=${value}`);

/** Runs a script of peers/ that uses `script.py`, on a ROOT file. */
export function peerScript(script: string, path: string, options: object): Measurement[] {
  return pythonPeers(script, { ...options, path, out: outputFile('peer'), started: Date.now() / 1000 });
}

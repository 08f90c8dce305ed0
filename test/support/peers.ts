import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const prefix = process.env.SEPARATRIX_PEERS ?? '';
const interpreter = join(prefix, 'bin/python');

/** `npm run test:reference` installs the peers. Tests that need them are skipped without them. */
export const hasPeers = prefix !== '' && existsSync(interpreter);
if (!hasPeers) console.warn('Skipping the comparisons with peers: run "npm run test:reference".');

/** Runs Python with `given` set to the JSON input, and returns what the script leaves in `answer`. */
export function python(script, given = null) {
  const program = [
    'import json, sys',
    'given = json.load(sys.stdin)',
    script,
    'print(json.dumps(answer))',
  ].join('\n');
  const output = execFileSync(interpreter, ['-c', program], {
    input: JSON.stringify(given),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(output.trimEnd().split('\n').at(-1));
}

// Checks the addon under the address, undefined-behaviour and thread sanitisers. It needs Linux and g++.
//
//   node scripts/sanitisers.js                           fuzzes every binding, and runs each on many threads
//   node scripts/sanitisers.js address|thread COMMAND…   runs a command with that build of the addon
//
// The calls are recorded from real commands, so no list of bindings is kept. FUZZ_SEED and FUZZ_ROUNDS
// vary the fuzzing.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { sanitisedEnvironment } from '../test/sanitisers/build.js';
import { recordCalls } from '../test/sanitisers/workload.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const WORK = '.cache/sanitisers/work';
const MAX_SECONDS_A_CALL = 180;
const MAX_FAILURES = 60;
/** The fuzzing of those files whose parsers are partly in the addon. */
const NATIVE_PARSER_TESTS = [
  'test/fuzz/root.test.ts',
  'test/fuzz/tables.test.ts',
  'test/fuzz/zstd.test.ts',
  '-t',
  '^(LZMA|zstd|RNTuples|text|NumPy|Arrow)',
];

/** Replays from one case until one fails, and gives the last step that was begun. */
async function replayFrom(first, mode, calls, env) {
  const child = spawn(process.execPath, ['test/sanitisers/replay.js', mode, calls, first], { env });
  let [step, silentSeconds] = [`${first} starting`, 0];
  createInterface(child.stdout).on('line', (line) => ([step, silentSeconds] = [line, 0]));
  const watchdog = setInterval(() => ++silentSeconds > MAX_SECONDS_A_CALL && child.kill('SIGKILL'), 1000);
  const [errors, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  clearInterval(watchdog);
  return { step, failure: status === 0 ? null : errors || 'It hung, or was killed.' };
}

async function check(title, mode, calls, env) {
  for (let first = 0, failures = 0; failures < MAX_FAILURES; failures++) {
    const { step, failure } = await replayFrom(first, mode, calls, env);
    if (failure === null) return console.log(`${title}: ${step}, of which ${failures} failed.`);
    console.error(`${title} fails at case ${step}\n${failure.split('\n').slice(0, 24).join('\n')}\n`);
    process.exitCode = 1;
    first = parseInt(step) + 1;
  }
}

function run([command, ...args], env) {
  const { status } = spawnSync(command, args, { env, stdio: 'inherit' });
  if (status !== 0) process.exitCode = status ?? 1;
}

async function checkEverything() {
  const [address, thread] = ['address', 'thread'].map(sanitisedEnvironment);
  rmSync(WORK, { recursive: true, force: true });
  // Few events make a case quick, and many are split among the threads.
  const [small, large] = [300, 40_000].map((count) => recordCalls(resolve(WORK, String(count)), count));
  await Promise.all([
    check('Fuzzing', 'fuzz', small, address),
    check('Threads, for races', 'threads', large, thread).then(() =>
      check('Threads, for addresses', 'threads', large, address),
    ),
  ]);
  rmSync(WORK, { recursive: true, force: true });
  run([process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...NATIVE_PARSER_TESTS], address);
}

const [sanitiser, ...command] = process.argv.slice(2);
if (sanitiser) run(command, sanitisedEnvironment(sanitiser));
else await checkEverything();

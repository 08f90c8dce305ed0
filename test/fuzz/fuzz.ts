// FUZZ_ROUNDS multiplies the number of cases, and FUZZ_SEED gives other ones. A failing input is kept in .cache/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../../src-main/contract/errors.ts';
import { randomStream } from '../../src-main/numerics/random.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const KEPT = resolve(import.meta.dirname, '../../.cache/fuzz');

/** For one case. Its input is under a megabyte, and usually takes milliseconds. Time is the processor's. */
const SLOW_SECONDS = 5;
const MAX_GROWTH = 400 * 2 ** 20;
/** What JavaScript or a library would say, which means nothing to a physicist. */
const LEAKED =
  /\[object Object\]|of undefined|is not a function|ERR_[A-Z_]+|call stack|(Binder|Parser|INTERNAL) Error/;
const LONGEST_MESSAGE = 10_000;

/** A case that never ends cannot fail its own test, so another thread names it and ends the process. */
function startWatchdog() {
  const worker = new Worker(new URL('watchdog.js', import.meta.url));
  afterAll(() => worker.terminate());
  return (name) => worker.postMessage(name);
}

function diceOf(random) {
  const below = (count) => Math.floor(random() * count);
  return { below, pick: (items) => items[below(items.length)], oneIn: (count) => below(count) === 0 };
}

const processorSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

/** 'read', 'refused', or else the fault. */
async function outcomeOf(read) {
  const [started, before] = [processorSeconds(), process.memoryUsage()];
  let outcome = 'read';
  try {
    await read();
  } catch (error) {
    if (!(error instanceof InputError)) return String(error.stack).slice(0, 1000).split('\n', 4).join('\n');
    if (LEAKED.test(error.message) || error.message.length > LONGEST_MESSAGE)
      return `An unclear message: ${error.message.slice(0, 300)}`;
    outcome = 'refused';
  }
  const after = process.memoryUsage();
  if (['arrayBuffers', 'heapUsed'].some((kind) => after[kind] - before[kind] > MAX_GROWTH))
    return 'It took too much memory.';
  return processorSeconds() - started > SLOW_SECONDS ? 'It was slow.' : outcome;
}

let announce;

/** `spoil(dice)` makes an input, and `read(input)` must take it or refuse it with an `InputError`. */
export function fuzz(name, cases, spoil, read) {
  announce ??= startWatchdog();
  test(name, { timeout: 300_000 * Math.max(ROUNDS, 1) }, async () => {
    const counts = { read: 0, refused: 0 };
    const faults = new Map();
    mkdirSync(KEPT, { recursive: true });
    const stem = join(KEPT, name.replaceAll(/\W+/g, '-'));
    for (let index = 0; index < cases * ROUNDS; index++) {
      announce(null);
      const input = await spoil(diceOf(randomStream(SEED, name, index)));
      writeFileSync(`${stem}-latest`, input);
      announce(`${stem}-latest`);
      const outcome = await outcomeOf(() => read(input));
      const kind = outcome.replaceAll(/\d+/g, '');
      if (outcome in counts) counts[outcome]++;
      else if (!faults.has(kind)) {
        faults.set(kind, `${stem}-${SEED}-${index}: ${outcome}`);
        writeFileSync(`${stem}-${SEED}-${index}`, input);
      }
    }
    announce(null);
    console.log(`${name}: ${counts.read} read, ${counts.refused} refused`);
    expect([...faults.values()].join('\n\n')).toBe('');
    // Inputs that all fail at the first check, or that none notices, would test nothing.
    expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(0);
  });
}

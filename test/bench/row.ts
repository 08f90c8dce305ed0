// What a file in rows/ uses. It exports `rows: Row[]`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { threadCount } from '../../src-main/kernels/threads.ts';

export interface Measurement {
  name: string;
  seconds: number;
  auc?: number;
  /** Anything else that shows the work to be equal. */
  note?: string;
}

export interface Row {
  /** `npm run bench bdt` runs the row named bdt, or else every row whose name starts with it. */
  name: string;
  title: string;
  /** How many times faster than the fastest peer it is meant to be. */
  target?: number;
  ours(): Omit<Measurement, 'name'> | Promise<Omit<Measurement, 'name'>>;
  /** Empty where the peer is not installed. */
  peers?(): Measurement[] | Promise<Measurement[]>;
}

/** A time is the best of up to three runs, or of one that takes over a second. peers/bench.py times the peers alike. */
const isSettled = (times: number[]) => times.length === 3 || Math.min(...times) > 1;
const secondsSince = (start: number) => (performance.now() - start) / 1000;

export function timed<T>(work: () => T): { seconds: number; result: T } {
  for (const times = []; ;) {
    const start = performance.now();
    const result = work();
    times.push(secondsSince(start));
    if (isSettled(times)) return { seconds: Math.min(...times), result };
  }
}

export async function timedAsync<T>(work: () => Promise<T>): Promise<{ seconds: number; result: T }> {
  for (const times = []; ;) {
    const start = performance.now();
    const result = await work();
    times.push(secondsSince(start));
    if (isSettled(times)) return { seconds: Math.min(...times), result };
  }
}

/** Runs a script of peers/, which sees `options` as `bench.given` and calls `bench.report` for each peer. */
export function pythonPeers(
  script: string,
  options: object,
  prefix = process.env.SEPARATRIX_PEERS,
): Measurement[] {
  const threads = threadCount();
  const output = execFileSync(join(prefix, 'bin/python'), [join('test/bench/peers', script)], {
    input: JSON.stringify({ ...options, threads }),
    env: { ...process.env, OMP_NUM_THREADS: String(threads), OPENBLAS_NUM_THREADS: String(threads) },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return [...output.matchAll(/^measured (.*)$/gm)].map(([, json]) => JSON.parse(json));
}

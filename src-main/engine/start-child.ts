// Light on imports, as the command line starts a child before it loads anything else.
import { type ChildProcess, fork } from 'node:child_process';
import { builtFile } from './install.ts';

/** Node's own default. */
const MIN_POOL_THREADS = 4;

let early: { child: ChildProcess; threads: number } | undefined;

function forkChild(threads: number): ChildProcess {
  return fork(builtFile('child.js'), [String(process.pid), String(threads)], {
    execArgv: [],
    env: {
      ...process.env,
      // Files are unpacked on this pool.
      UV_THREADPOOL_SIZE: String(Math.max(MIN_POOL_THREADS, threads)),
      // Loading certificates doubles Node's start, and a child makes no connection.
      NODE_EXTRA_CA_CERTS: undefined,
    },
    // The child exits when its input closes. Standard output is kept for the command line's results.
    stdio: ['pipe', 'ignore', 'inherit', 'ipc', 'pipe'],
  });
}

/** Starts a child for the first `startChild` to take, and gives a function that ends it if none has. */
export function startChildEarly(threads: number): () => void {
  const drop = (): void => {
    early?.child.kill('SIGKILL');
    early = undefined;
  };
  early = { child: forkChild(threads).on('error', drop).on('exit', drop), threads };
  return drop;
}

export function startChild(threads: number): ChildProcess {
  if (early?.threads !== threads) return forkChild(threads);
  const { child } = early;
  early = undefined;
  return child;
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Cluster } from '../../contract/cluster.ts';
import { InputError } from '../../contract/errors.ts';

export interface Submission {
  /** No other array has it, so that it finds our jobs and no others even when an ID has been used again. */
  name: string;
  count: number;
  /** The words that start a job. Its index is added as the last. */
  command: string[];
  /** It is the array's own, and each job's messages go to `INDEX.log` there. */
  folder: string;
  cluster: Cluster;
}

export interface Sighting {
  name: string;
  /** Null stands for all the array's jobs that are not listed by themselves. */
  index: number | null;
  /** The scheduler's own. */
  id: string;
  /** One that is `stuck` is still in the queue, but will never run. */
  state: 'waiting' | 'running' | 'stuck' | 'done' | 'failed';
  /** In the scheduler's words. */
  reason: string;
}

/** All that is asked of a batch system. */
export interface Scheduler {
  /** The program by which it is known to be there. */
  program: string;
  submit(array: Submission): Promise<void>;
  /** This user's jobs in these arrays. Those that have ended may be left out. */
  look(names: string[]): Promise<Sighting[]>;
  remove(ids: string[]): Promise<void>;
}

const TIMEOUT_MS = 120_000;

/** Runs a scheduler's program, with no shell between, and gives the lines that it printed. */
export async function ask(program: string, words: string[], cwd?: string): Promise<string[]> {
  // These variables hold a user's own filters and prompts, which would hide or spare our jobs.
  const own = Object.entries(process.env).filter(([name]) => !/^(SQUEUE_|SCANCEL_|SBATCH_WAIT$)/.test(name));
  const options = { cwd, env: Object.fromEntries(own), timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 };
  try {
    const { stdout } = await promisify(execFile)(program, words, options);
    return stdout.split('\n').filter(Boolean);
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT')
      throw new InputError(`${program} was not found. Run this on a computer that can submit jobs.`);
    throw new InputError(`${program} failed: ${stderr.trim() || 'it gave no answer.'}`);
  }
}

// Has orders answered by job arrays. All that it knows is in the shared folder, so a later command can take over.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'd3-array';
import type { BatchOrder, Cluster } from '../../contract/cluster.ts';
import { toFailure } from '../../contract/errors.ts';
import {
  arraySchema,
  type JobArray,
  type Layout,
  layoutOf,
  publish,
  readJson,
  type Writer,
} from '../../jobs/cluster/folder.ts';
import { mapAtOnce } from '../../numerics/slices.ts';
import { builtFile } from '../install.ts';
import { removeFile } from '../../io/files/held-files.ts';
import type { Scheduler, Sighting } from './scheduler.ts';

const ATTEMPTS = 3;
/** NFS may hide another computer's new file for a minute. */
const FOLDER_DELAY_MS = 70_000;
/** The folder and the scheduler are asked less often as a wait grows, from the first interval to the second. */
const INTERVALS_MS = { folder: [100, 2000], scheduler: [2000, 30_000] };
const ARRAY_NAME = /^separatrix-[0-9a-f]{16}$/;
const WRITES_AT_ONCE = 16;
const QUOTED_LOG = 300;

interface Piece {
  title: string;
  attempts: number;
  answered(): void;
}

interface SentJob {
  name: string;
  index: number;
  keys: string[];
  /** An earlier command sent it, so its end counts against nothing. */
  inherited?: boolean;
  /** When it was first seen to have ended well, or to be gone. */
  endedAt?: number;
}

export interface BatchSetup {
  folder: string;
  cluster: Cluster;
  scheduler: Scheduler;
  writer: Writer;
  /** It is told what the jobs are doing, in a few words. */
  onStatus(status: string): void;
}

export class Batch {
  readonly layout: Layout;
  /** Whether any piece was given up, so that the jobs' logs are worth keeping. */
  hasLosses = false;
  readonly #waiting = new Map<string, Piece>();
  readonly #unwritten: BatchOrder[] = [];
  /** The arrays that may still have jobs in the queue, each with the time at which it was sent or last ran one. */
  readonly #arrays = new Map<string, number>();
  #jobs: SentJob[] = [];
  #lastSent = Date.now();
  #lastLook = Date.now();

  constructor(private readonly setup: BatchSetup) {
    this.layout = layoutOf(setup.folder);
  }

  /** Takes over the jobs that an earlier command left running. What failed then gets another chance. */
  async open(): Promise<void> {
    const { orders, arrays, answers, array } = this.layout;
    for (const folder of [orders, arrays, answers]) await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const file of await readdir(answers))
      if (file.endsWith('.failed')) await removeFile(join(answers, file));
    const names = (await readdir(arrays)).filter((name) => ARRAY_NAME.test(name) && existsSync(array(name)));
    if (names.length === 0) return;
    const alive = (await this.setup.scheduler.look(names)).filter(isInQueue);
    for (const name of new Set(alive.map((job) => job.name))) {
      this.#arrays.set(name, Date.now());
      const { jobs } = readJson(array(name), arraySchema);
      for (const { index } of alive.filter((job) => job.name === name))
        if (index !== null) this.#jobs.push({ name, index, keys: jobs[index] ?? [], inherited: true });
    }
  }

  /** It resolves when the folder holds the answer, or the reason why there is none. */
  order(order: BatchOrder): Promise<void> {
    this.#unwritten.push(order);
    return new Promise((answered) =>
      this.#waiting.set(order.key, { title: order.title, attempts: 0, answered }),
    );
  }

  /** Works until it is told to stop, and throws if the folder or a submission fails. */
  async watch(stop: AbortSignal): Promise<void> {
    const interval = (of: keyof typeof INTERVALS_MS): number => {
      const [least, most] = INTERVALS_MS[of];
      return Math.min(Math.max(least, (Date.now() - this.#lastSent) / 10), most);
    };
    while (!stop.aborted) {
      const isDue = this.#arrays.size > 0 && Date.now() - this.#lastLook >= interval('scheduler');
      // A job that is seen to have ended wrote its answers before that, so they are looked for afterwards.
      const sightings = isDue ? await this.#look() : null;
      await this.#takeAnswers();
      if (sightings) await this.#judge(sightings);
      if (!stop.aborted) await this.#send();
      // New orders should not wait, and listing the folder is cheap beside a job.
      const pause = this.#waiting.size > 0 ? interval('folder') : INTERVALS_MS.folder[0];
      await sleep(pause, undefined, { signal: stop }).catch(() => undefined);
    }
  }

  /** Takes our jobs out of the queue, and no others. */
  async withdraw(): Promise<void> {
    if (this.#arrays.size === 0) return;
    await this.#remove((await this.setup.scheduler.look([...this.#arrays.keys()])).filter(isInQueue));
  }

  async #remove(jobs: Sighting[]): Promise<void> {
    if (jobs.length > 0) await this.setup.scheduler.remove(jobs.map(({ id }) => id));
  }

  /** Jobs go on while their scheduler is down, so its silence is only shown. */
  async #look(): Promise<Sighting[] | null> {
    try {
      return await this.setup.scheduler.look([...this.#arrays.keys()]);
    } catch (error) {
      this.setup.onStatus(toFailure(error).message);
      return null;
    } finally {
      this.#lastLook = Date.now();
    }
  }

  /** Listing the folder also makes NFS forget that a file was missing. */
  async #takeAnswers(): Promise<void> {
    if (this.#waiting.size === 0) return;
    const files = new Set(await readdir(this.layout.answers));
    for (const key of this.#waiting.keys())
      if (files.has(key) || files.has(basename(this.layout.failure(key)))) this.#settle(key);
  }

  #settle(key: string): void {
    this.#waiting.get(key)?.answered();
    this.#waiting.delete(key);
  }

  async #judge(sightings: Sighting[]): Promise<void> {
    const { cluster, onStatus } = this.setup;
    const now = Date.now();
    const inState = (wanted: Sighting['state']): Sighting[] =>
      sightings.filter(({ state }) => state === wanted);
    for (const { name } of inState('running')) this.#arrays.set(name, now);
    const isOverdue = ({ name }: Sighting): boolean =>
      now - (this.#arrays.get(name) ?? now) > 60_000 * cluster.wait;
    const hopeless = new Set([...inState('stuck'), ...inState('waiting').filter(isOverdue)]);
    // One that is still there will be seen again, and would do no harm by running.
    await this.#remove([...hopeless]).catch(() => undefined);

    const seen = new Map(sightings.map((job) => [`${job.name} ${job.index}`, job]));
    const left: SentJob[] = [];
    for (const job of this.#jobs) {
      const sighting = seen.get(`${job.name} ${job.index}`) ?? seen.get(`${job.name} null`);
      if (sighting?.state === 'failed') await this.#lose(job, sighting.reason);
      else if (sighting && hopeless.has(sighting))
        await this.#lose(
          job,
          sighting.reason || 'it waited too long',
          'Check the queue, the account and the limits.',
        );
      else if (sighting && isInQueue(sighting)) left.push(job);
      else if (!job.keys.some((key) => this.#waiting.has(key))) continue;
      else if (now - (job.endedAt ??= now) < FOLDER_DELAY_MS) left.push(job);
      else await this.#lose(job, 'it left no answer');
    }
    this.#jobs = left;
    const needed = new Set([...left, ...sightings.filter(isInQueue)].map(({ name }) => name));
    for (const name of this.#arrays.keys()) if (!needed.has(name)) this.#arrays.delete(name);

    const [running, waiting] = [inState('running'), inState('waiting')];
    const why = running.length === 0 && waiting[0]?.reason ? ` (${waiting[0].reason})` : '';
    onStatus(`jobs: ${running.length} running, ${waiting.length} waiting${why}`);
  }

  /** A job that ran is held against the piece that it was on, and one that never did against all of its own. */
  async #lose(
    { name, index, keys, inherited }: SentJob,
    reason: string,
    ifNeverStarted = `The nodes must see ${this.setup.folder}, and be able to run ${process.execPath}.`,
  ): Promise<void> {
    if (inherited) return;
    const [log, started] = [this.layout.log(name, index), existsSync(this.layout.started(name, index))];
    const unanswered = keys.filter((key) => this.#waiting.has(key));
    for (const key of started ? unanswered.slice(0, 1) : unanswered) {
      const piece = this.#waiting.get(key) as Piece;
      if (++piece.attempts < ATTEMPTS) continue;
      const said = (await readFile(log, 'utf8').catch(() => '')).trim().slice(-QUOTED_LOG);
      const fate = started ? `was stopped (${reason}).` : `never started (${reason}). ${ifNeverStarted}`;
      publish(
        this.layout.failure(key),
        `${piece.title} was given up after ${ATTEMPTS} attempts. Its last job, ${index} of ${name}, ${fate}${said && ` ${log} ends: ${said}`}`,
      );
      this.hasLosses = true;
      this.#settle(key);
    }
  }

  /** Sends, as one array, every piece that no job has. They are dealt in turn, so the earliest are answered first. */
  async #send(): Promise<void> {
    const { folder, cluster, scheduler, writer, onStatus } = this.setup;
    const taken = new Set(this.#jobs.flatMap(({ keys }) => keys));
    const due = [...this.#waiting.keys()].filter((key) => !taken.has(key));
    await mapAtOnce(this.#unwritten.splice(0), WRITES_AT_ONCE, async ({ key, work }) => {
      // An inherited job may be reading it.
      if (!taken.has(key)) await writeFile(this.layout.order(key), JSON.stringify(work));
    });
    if (due.length === 0) return;

    const count = Math.min(due.length, cluster.jobs);
    const jobs = range(count).map((index) => range(index, due.length, count).map((place) => due[place]));
    const name = `separatrix-${randomBytes(8).toString('hex')}`;
    const command = [process.execPath, builtFile('batch-job.js'), folder, name];
    const path = this.layout.array(name);
    await mkdir(dirname(path));
    publish(path, JSON.stringify({ writer, command, threads: cluster.cores, jobs } satisfies JobArray));
    // A submission that seems to fail may have been taken.
    this.#arrays.set(name, Date.now());
    await scheduler.submit({ name, count, command, folder: dirname(path), cluster });
    this.#jobs.push(...jobs.map((keys, index) => ({ name, index, keys })));
    this.#lastSent = Date.now();
    onStatus(`jobs: ${count} sent`);
  }
}

const isInQueue = ({ state }: Sighting): boolean => state !== 'done' && state !== 'failed';

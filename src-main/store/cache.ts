import { createHash } from 'node:crypto';
import { mkdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileError } from '../contract/errors.ts';

export function digest(definition: unknown): string {
  return createHash('sha256').update(JSON.stringify(definition)).digest('hex').slice(0, 24);
}

/** The last few results. A caller whose shared attempt fails, as when another's job is cancelled, makes its own. */
export class Memo<T> {
  readonly #results = new Map<string, Promise<T>>();

  constructor(private readonly capacity: number) {}

  async get(key: string, compute: () => Promise<T>): Promise<T> {
    const shared = this.#results.get(key);
    const result = shared ?? compute();
    this.#results.delete(key);
    this.#results.set(key, result);
    const [oldest] = this.#results.keys();
    if (this.#results.size > this.capacity) this.#results.delete(oldest);
    try {
      return await result;
    } catch (error) {
      if (this.#results.get(key) === result) this.#results.delete(key);
      if (shared) return this.get(key, compute);
      throw error;
    }
  }
}

/** A file at the top of the cache, or a folder there, which is removed as a whole. */
interface Unit {
  bytes: number;
  files: Map<string, Promise<unknown>>;
}

/** Files named by a hash of what they hold. Each is written once, and the longest unused go first. */
export class FileCache {
  readonly #units = new Map<string, Unit>();
  #removal: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Has `write` make those of the files that are not there, given as indices into `names`. */
  async ensure(names: readonly string[], write: (missing: number[]) => Promise<void>): Promise<void> {
    await this.#removal;
    const shared = names.flatMap((name) => this.#unit(name).files.get(name) ?? []);
    const missing = [...new Map(names.map((name, index) => [name, index])).values()].filter(
      (index) => !this.#unit(names[index]).files.has(names[index]),
    );
    if (missing.length > 0) {
      const written = this.#write(
        missing.map((index) => names[index]),
        () => write(missing),
      );
      for (const index of missing) this.#unit(names[index]).files.set(names[index], written);
      await written;
    }
    const outcomes = await Promise.allSettled(new Set(shared));
    if (outcomes.some(({ status }) => status === 'rejected')) await this.ensure(names, write);
  }

  /** Call it only while nothing is reading the cache. */
  async trim(maxBytes: number): Promise<void> {
    let bytes = [...this.#units.values()].reduce((sum, unit) => sum + unit.bytes, 0);
    const removals = [this.#removal];
    for (const [name, unit] of this.#units) {
      if (bytes <= maxBytes) break;
      bytes -= unit.bytes;
      this.#units.delete(name);
      removals.push(rm(this.path(name), { recursive: true, force: true }));
    }
    this.#removal = Promise.allSettled(removals).then(() => undefined);
    await this.#removal;
  }

  async #write(names: string[], write: () => Promise<void>): Promise<void> {
    try {
      for (const folder of new Set(names.map((name) => dirname(this.path(name)))))
        await mkdir(folder, { recursive: true });
      await write();
      const sizes = await Promise.all(names.map((name) => stat(this.path(name))));
      names.forEach((name, index) => (this.#unit(name).bytes += sizes[index].size));
    } catch (error) {
      await Promise.allSettled(names.map((name) => rm(this.path(name), { force: true })));
      for (const name of names) this.#unit(name).files.delete(name);
      throw fileError(error, `Cannot store events in ${this.folder}`);
    }
  }

  /** Also marks it as the last used. */
  #unit(name: string): Unit {
    const [key] = name.split('/');
    const unit = this.#units.get(key) ?? { bytes: 0, files: new Map() };
    this.#units.delete(key);
    this.#units.set(key, unit);
    return unit;
  }
}

// The folder that this program shares with its batch jobs. docs/development/storage.md lists what is in it.
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { fileError, InputError, parseInput } from '../../contract/errors.ts';
import { renameFileSync } from '../../io/files/held-files.ts';

export const layoutOf = (folder: string) =>
  ({
    events: join(folder, 'events'),
    orders: join(folder, 'orders'),
    arrays: join(folder, 'arrays'),
    answers: join(folder, 'answers'),
    order: (key: string) => join(folder, 'orders', `${key}.json`),
    answer: (key: string) => join(folder, 'answers', key),
    /** It holds the message of a piece that was refused or lost. */
    failure: (key: string) => join(folder, 'answers', `${key}.failed`),
    /** The output of a file that has been scored, until it is moved to its place. */
    scores: (key: string) => join(folder, 'answers', `${key}.scores`),
    /** It says that a packed run has been done to its end. */
    finished: join(folder, 'answers', 'finished'),
    array: (name: string) => join(folder, 'arrays', name, 'array.json'),
    log: (name: string, index: number | string) => join(folder, 'arrays', name, `${index}.log`),
    started: (name: string, index: number) => join(folder, 'arrays', name, `${index}.started`),
  }) as const;
export type Layout = ReturnType<typeof layoutOf>;

/** Which program wrote a file. The jobs use no wider instructions than it did, as those may round otherwise. */
export const writerSchema = z.object({ version: z.string(), arch: z.string(), instructionSet: z.string() });
export type Writer = z.infer<typeof writerSchema>;

export const arraySchema = z.object({
  writer: writerSchema,
  /** The words that start a job, before its index. They are there for people to read. */
  command: z.array(z.string()),
  threads: z.int().positive(),
  /** For each job, the keys of its pieces in turn. */
  jobs: z.array(z.array(z.string().regex(/^[0-9a-f]+$/))),
});
export type JobArray = z.infer<typeof arraySchema>;

export function requireThisVersion({ version }: Writer, folder: string): void {
  if (version !== manifest.version)
    throw new InputError(
      `${folder} was written by Separatrix ${version}, and this is ${manifest.version}. Use the same version on both sides, as results may differ between them.`,
    );
}

export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return parseInput(schema, JSON.parse(readFileSync(path, 'utf8')), `${path} is damaged`);
  } catch (error) {
    throw error instanceof SyntaxError
      ? new InputError(`${path} is damaged.`)
      : fileError(error, `Cannot read ${path}`);
  }
}

/** A job that was given up for lost may still be writing the same file, so each writer has a name of its own. */
export const partialOf = (path: string): string => `${path}.${randomBytes(6).toString('hex')}.partial`;

/** Whoever waits for the file sees all of it or nothing. */
export function publish(path: string, content: string | Uint8Array): void {
  const partial = partialOf(path);
  writeFileSync(partial, content, { flush: true });
  renameFileSync(partial, path);
}

const checksum = (key: string, body: Uint8Array): Buffer =>
  createHash('sha256').update(key).update(body).digest();
const CHECKSUM_BYTES = 32;
const DOUBLE = Float64Array.BYTES_PER_ELEMENT;

/** An answer is a checksum, a line of JSON, and doubles. JSON would triple their size, and lose NaN. */
export function writeAnswer(layout: Layout, key: string, head: unknown, numbers: Float64Array[] = []): void {
  const body = Buffer.concat([
    Buffer.from(`${JSON.stringify(head)}\n`),
    ...numbers.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength)),
  ]);
  publish(layout.answer(key), Buffer.concat([checksum(key, body), body]));
}

export const isAnswered = (layout: Layout, key: string): boolean =>
  existsSync(layout.answer(key)) || existsSync(layout.failure(key));

export const damagedAnswer = (layout: Layout, key: string): InputError =>
  new InputError(
    `${layout.answer(key)} is damaged. Copy it again, or delete it to have its work done again.`,
  );

/** It throws the message of a piece that failed. */
export function readAnswer<T>(
  layout: Layout,
  key: string,
  schema: z.ZodType<T>,
): { head: T; numbers: Float64Array } {
  if (!existsSync(layout.answer(key))) throw new InputError(readFileSync(layout.failure(key), 'utf8'));
  const bytes = readFileSync(layout.answer(key));
  const body = bytes.subarray(CHECKSUM_BYTES);
  const end = body.indexOf('\n') + 1;
  const isWhole = checksum(key, body).equals(bytes.subarray(0, CHECKSUM_BYTES));
  if (!isWhole || (body.length - end) % DOUBLE !== 0) throw damagedAnswer(layout, key);
  try {
    const head = schema.parse(JSON.parse(body.toString('utf8', 0, end)));
    return { head, numbers: new Float64Array(new Uint8Array(body.subarray(end)).buffer) };
  } catch {
    throw damagedAnswer(layout, key);
  }
}

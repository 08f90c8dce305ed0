import { readFile, stat } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { fileError, InputError, parseInput } from '../contract/errors.ts';
import { FORMAT_VERSION } from '../contract/format-version.ts';
import { migrate } from './migrations/index.ts';

/** JavaScript's longest string is just above this. */
const MAX_BYTES = 500e6;
const GZIP_START = '1f8b';

const tooLarge = (name: string): InputError => new InputError(`${name} is over the limit of 500 MB of text.`);

/** A JSON file of ours, which starts by naming its `format` and `version`. */
export interface JsonFormat<T> {
  format: string;
  /** It names the file in messages, and chooses its migrations. */
  title: 'analysis' | 'model' | 'session';
  schema: z.ZodType<T>;
}

/** Gives the content in today's layout, and the version that it had. Refuses a foreign, newer or damaged file. */
export function parseWithVersion<T>(
  { format, title, schema }: JsonFormat<T>,
  text: string,
  name: string,
): { content: T; version: number } {
  let stored: { format?: unknown; version?: unknown } | null = null;
  try {
    stored = JSON.parse(text);
  } catch (error) {
    // An analysis may have been edited by hand. Any other text is refused below.
    if (text.includes(format)) throw new InputError(`${name} is damaged: ${(error as Error).message}.`);
  }
  if (stored?.format !== format)
    throw new InputError(`${name} is not a Separatrix ${title} file, or it is damaged.`);
  const { version } = parseInput(z.object({ version: z.int().min(1) }), stored, `${name} is damaged`);
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${name} was written by a newer Separatrix (${title} format ${version}). Update to open it.`,
    );
  }
  const current = { ...migrate(title, stored, version, name), version: FORMAT_VERSION };
  return { content: parseInput(schema, current, `${name} is damaged`), version };
}

export function parseVersioned<T>(format: JsonFormat<T>, text: string, name: string): T {
  return parseWithVersion(format, text, name).content;
}

/** CMS keeps its TMVA weights gzipped. */
function unpacked(bytes: Buffer, name: string): Buffer {
  if (bytes.toString('hex', 0, 2) !== GZIP_START) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(name);
    throw new InputError(`${name} is gzipped, and is cut short or damaged. Copy it again.`);
  }
}

export async function readUnpacked(path: string, name = path): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_BYTES) throw tooLarge(name);
    return unpacked(await readFile(path), name);
  } catch (error) {
    throw fileError(error, `Cannot read ${name}`);
  }
}

export async function readText(path: string, name = path): Promise<string> {
  return new TextDecoder().decode(await readUnpacked(path, name));
}

export async function readVersioned<T>(format: JsonFormat<T>, path: string, name = path): Promise<T> {
  return parseVersioned(format, await readText(path, name), name);
}

import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { fileError, InputError } from '../contract/errors.ts';
import { parseInput } from '../contract/parse.ts';

/** JavaScript's longest string is just above this. */
const MOST_BYTES = 500e6;

/** A JSON file of ours, which starts by naming its `format` and `version`. */
export interface JsonFormat<T> {
  format: string;
  version: number;
  /** For messages, such as "model". */
  title: string;
  schema: z.ZodType<T>;
}

/** Refuses a foreign, newer or damaged file, calling it `name`. */
export function parseVersioned<T>(
  { format, version, title, schema }: JsonFormat<T>,
  text: string,
  name: string,
): T {
  let content: { format?: unknown; version?: unknown } | null = null;
  try {
    content = JSON.parse(text);
  } catch (error) {
    // An analysis may have been edited by hand. Any other text is refused below.
    if (text.includes(format)) throw new InputError(`${name} is damaged: ${(error as Error).message}.`);
  }
  if (content?.format !== format)
    throw new InputError(`${name} is not a Separatrix ${title} file, or it is damaged.`);
  if (typeof content.version === 'number' && content.version > version) {
    throw new InputError(
      `${name} was written by a newer Separatrix (${title} format ${content.version}). Update to open it.`,
    );
  }
  return parseInput(schema, content, `${name} is damaged`);
}

export async function readText(path: string, name = path): Promise<string> {
  try {
    if ((await stat(path)).size > MOST_BYTES)
      throw new InputError(`${name} is over the limit of 500 MB of text.`);
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    throw fileError(error, `Cannot read ${name}`);
  }
}

export async function readVersioned<T>(format: JsonFormat<T>, path: string, name = path): Promise<T> {
  return parseVersioned(format, await readText(path, name), name);
}

import { randomBytes } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileError } from '../contract/errors.ts';

/** Writes beside the target and then renames, so that a failure leaves whatever was there and no half-written file. */
export async function writeAtomically<T>(
  path: string,
  write: (partialPath: string) => Promise<T>,
): Promise<T> {
  const partial = join(dirname(path), `.${basename(path)}.${randomBytes(4).toString('hex')}.partial`);
  try {
    const result = await write(partial);
    await rename(partial, path);
    return result;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw fileError(error, `Cannot write ${path}`);
  }
}

/** Atomic, and flushed so that it survives a power cut. */
export function writeText(path: string, text: string): Promise<void> {
  return writeAtomically(path, (partial) => writeFile(partial, text, { flush: true }));
}

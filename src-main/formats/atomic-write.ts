import { chmod, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileError, InputError } from '../contract/errors.ts';
import { withPartialFile } from './partial-files.ts';

/** Writes beside the target and then renames, so that a failure leaves whatever was there and no half-written file. */
export async function writeAtomically<T>(
  path: string,
  write: (partialPath: string) => Promise<T>,
): Promise<T> {
  // A rename would replace a link or a device itself, and forget who may read the file.
  const former = await stat(path).catch(() => null);
  if (former && !former.isFile())
    throw new InputError(
      `Cannot write ${path}: it is a ${former.isDirectory() ? 'folder' : 'pipe or device'}.`,
    );
  const target = former ? await realpath(path) : resolve(path);
  try {
    return await withPartialFile(target, async (partial) => {
      const result = await write(partial);
      // Some file systems have no permissions to set.
      if (former) await chmod(partial, former.mode).catch(() => undefined);
      await rename(partial, target);
      return result;
    });
  } catch (error) {
    throw fileError(error, `Cannot write ${path}`);
  }
}

/** Atomic, and flushed so that it survives a power cut. */
export function writeText(path: string, text: string | Uint8Array[]): Promise<void> {
  return writeAtomically(path, (partial) => writeFile(partial, text, { flush: true }));
}

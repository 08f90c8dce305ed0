import { existsSync, type Stats } from 'node:fs';
import { access, chmod, constants, open, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { fileError, InputError } from '../../contract/errors.ts';
import { renameFile, whenFree } from './held-files.ts';
import { withPartialFile } from './partial-files.ts';

const ANY_WRITE_PERMISSION = 0o222;

/** A rename would replace a device or a read-only file without complaint. Gives the file that is there, if any. */
export async function checkWritable(path: string): Promise<Stats | null> {
  const refuse = (cause: string): never => {
    throw new InputError(`Cannot write ${path}: it is ${cause}.`);
  };
  if (process.platform === 'win32' && /[<>:"|?*]/.test(basename(path)))
    refuse('a name with one of < > : " | ? *, which Windows does not allow');
  const former = await stat(path).catch(() => null);
  if (former && !former.isFile()) refuse(former.isDirectory() ? 'a folder' : 'a pipe or device');
  // The system would let an administrator write it regardless.
  if (former && (former.mode & ANY_WRITE_PERMISSION) === 0) refuse('read-only');
  try {
    if (former) await access(path, constants.W_OK);
    await access(dirname(former ? await realpath(path) : path), constants.W_OK);
  } catch (error) {
    throw fileError(error, `Cannot write ${path}`);
  }
  return former;
}

/** Windows tells of a folder's permissions, and of a file that a spreadsheet has open, only to one who tries. */
export async function tryWriting(path: string): Promise<void> {
  if (process.platform !== 'win32') return;
  try {
    await withPartialFile(resolve(path), (partial) => writeFile(partial, ''));
    if (existsSync(path)) await (await whenFree(() => open(path, 'r+'))).close();
  } catch (error) {
    throw fileError(error, `Cannot write ${path}`);
  }
}

/** Writes beside the target and then renames, so that a failure leaves whatever was there and no half-written file. */
export async function writeAtomically<T>(
  path: string,
  write: (partialPath: string) => Promise<T>,
): Promise<T> {
  const former = await checkWritable(path);
  // A rename would replace a link itself, and forget who may read the file.
  const target = former ? await realpath(path) : resolve(path);
  try {
    return await withPartialFile(target, async (partial) => {
      const result = await write(partial);
      // Some file systems have no permissions to set.
      if (former) await chmod(partial, former.mode).catch(() => undefined);
      await renameFile(partial, target);
      return result;
    });
  } catch (error) {
    throw fileError(error, `Cannot write ${path}`);
  }
}

/** `writeAtomically` for several files. Each is created first, so that a path that cannot be written fails at once. */
export function writeAllOrNone<T>(
  paths: readonly string[],
  write: (partialPaths: string[]) => Promise<T>,
): Promise<T> {
  if (paths.length === 0) return write([]);
  return writeAtomically(paths[0], async (partial) => {
    await writeFile(partial, '');
    return writeAllOrNone(paths.slice(1), (others) => write([partial, ...others]));
  });
}

/** Atomic, and flushed so that it survives a power cut. */
export function writeText(path: string, text: string | Uint8Array[]): Promise<void> {
  return writeAtomically(path, (partial) => writeFile(partial, text, { flush: true }));
}

import { writeFile } from 'node:fs/promises';
import { writeAtomically } from './atomic-write.ts';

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

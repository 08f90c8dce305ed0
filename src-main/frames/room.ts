// Refusals of work that this computer has no room for, made before the work starts. docs/limits.md explains them.
import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { InputError } from '../contract/errors.ts';

const GB = 1e9;

const spell = (bytes: number): string =>
  bytes < GB ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / GB).toFixed(1)} GB`;

/** In Electron, the typed arrays of a process share a pool of this size, however much the computer has. */
function poolBytes(): number {
  if (!process.versions.electron) return Infinity;
  return (process.platform === 'win32' ? 8 : 16) * 2 ** 30;
}

/** All of it, as the system frees its caches and pages idle programs out. A container or batch job has less. */
export function memoryBytes(): number {
  const given = process.env.SEPARATRIX_MEMORY_GB;
  if (!given) return Math.min(totalmem(), process.constrainedMemory() || Infinity, poolBytes());
  if (Number(given) > 0) return Number(given) * GB;
  throw new InputError(`SEPARATRIX_MEMORY_GB must be a number of gigabytes, not "${given}".`);
}

/** `work` starts a sentence, and `remedy` is one. */
export function requireMemory(bytes: number, work: string, remedy: string): void {
  const room = memoryBytes();
  if (bytes <= room) return;
  const limit =
    room === poolBytes()
      ? `the desktop app can use ${spell(room)}. ${remedy} Separatrix from npm, or from its Linux archive, can use all the memory.`
      : `this computer has ${spell(room)}. ${remedy}`;
  throw new InputError(`${work} needs about ${spell(bytes)} of memory, and ${limit}`);
}

/** For working files, which go in `folder`. It must exist. */
export async function requireDisk(bytes: number, work: string, folder: string): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems give no sizes.
  if (blocks === 0 || bytes <= bavail * bsize) return;
  throw new InputError(
    `${work} needs about ${spell(bytes)} of disk in ${folder}, and ${spell(bavail * bsize)} is free. ` +
      'Free some space, or set SEPARATRIX_CACHE to a folder on a larger disk.',
  );
}

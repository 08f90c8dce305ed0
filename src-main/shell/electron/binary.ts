import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The installed Electron, or null. Importing its package under Node would start a download instead. */
export function electronBinary(): string | null {
  // The installed app's command line is Electron itself, acting as Node.
  if (process.versions.electron) return process.execPath;
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('electron'));
    const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
    return existsSync(binary) ? binary : null;
  } catch {
    return null;
  }
}

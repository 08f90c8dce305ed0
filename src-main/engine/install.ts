import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('#package'));

/** A built file, found alike from the source, the bundle and the packaged app. */
export function builtFile(...path: string[]): string {
  return join(root, 'dist', ...path);
}

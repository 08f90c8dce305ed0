import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('#package'));

/** A file of the package, found alike from the source, the bundle and the packaged app. */
export function installedFile(...path: string[]): string {
  return join(root, ...path);
}

export function builtFile(...path: string[]): string {
  return installedFile('dist', ...path);
}

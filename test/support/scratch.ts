import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that is removed after the file's tests. Call it at the top of a test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'separatrix-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

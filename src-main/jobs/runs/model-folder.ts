// The files that a run leaves for saved sessions, and for the runs that study its model.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Model } from '../../contract/model/file.ts';
import { modelFile } from '../../formats/model-file.ts';
import { parseVersioned } from '../../formats/versioned-json.ts';
import { readArray } from '../../frames/files.ts';
import type { Frame } from '../../frames/frame.ts';

export type ScoredPart = 'train' | 'test';

export const resultPath = (folder: string): string => join(folder, 'result.json');
export const modelPath = (folder: string): string => join(folder, 'model.json');
const marginsPath = (folder: string, part: ScoredPart): string => join(folder, `${part}-margins.f64`);

const testDigestPath = (folder: string): string => join(folder, 'test-events.sha256');

function digest({ keys, labels, weights }: Frame): string {
  return createHash('sha256').update(keys).update(labels).update(weights).digest('hex');
}

export function isTestedOn(folder: string, test: Frame): boolean {
  return readFileSync(testDigestPath(folder), 'utf8') === digest(test);
}

export function storeModel(
  folder: string,
  model: Model,
  test: Frame,
  margins: Record<ScoredPart, Float64Array>,
): void {
  writeFileSync(testDigestPath(folder), digest(test));
  writeFileSync(modelPath(folder), JSON.stringify(model));
  writeFileSync(marginsPath(folder, 'train'), margins.train);
  writeFileSync(marginsPath(folder, 'test'), margins.test);
}

/** Checked like any other, as it may have come in a colleague's session. */
export function storedModel(folder: string): Model {
  return parseVersioned(modelFile, readFileSync(modelPath(folder), 'utf8'), 'A model in this session');
}

export function storedMargins(folder: string, part: ScoredPart): Float64Array {
  return readArray(marginsPath(folder, part), Float64Array);
}

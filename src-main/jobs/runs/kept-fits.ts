// A search leaves the fits of its ensemble on disk, so that training that design need not repeat them. They are never saved with a session.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { range } from 'd3-array';
import type { Design } from '../../contract/design.ts';
import type { Classifier } from '../../contract/model/classifier.ts';

interface KeptFit {
  classifier: Classifier;
  seconds: number;
}

export const fitsFolder = (searchFolder: string): string => join(searchFolder, 'fits');

const pathOf = (folder: string, member: number, fold: number): string => join(folder, `${member}-${fold}`);

export function keepFit(
  folder: string,
  member: number,
  fold: number,
  { classifier, seconds }: KeptFit,
): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(pathOf(folder, member, fold), serialize({ classifier, seconds }));
}

/** They come in the order in which a blend would fit them. There are none once the folder has been cleared. */
export function keptFits(folder: string | undefined, design: Design): KeptFit[] | undefined {
  if (folder === undefined || design.kind !== 'blend' || !existsSync(folder)) return undefined;
  return design.members.flatMap(({ seed, fits }) =>
    range(fits).map((fold) => deserialize(readFileSync(pathOf(folder, seed, fold))) as KeptFit),
  );
}

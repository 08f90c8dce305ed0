import { open } from 'node:fs/promises';
import { writeHistogram, type HistogramData } from './histogram.ts';
import type { Table } from '../../batch.ts';
import { plainNames } from '../../names.ts';
import { NewFile } from './new-file.ts';
import { writeTree } from './tree.ts';

async function withNewFile<T>(path: string, fill: (file: NewFile) => Promise<T>): Promise<T> {
  const handle = await open(path, 'w');
  try {
    const file = await NewFile.start(handle);
    const result = await fill(file);
    await file.finish();
    return result;
  } finally {
    await handle.close();
  }
}

/** Streams TTrees, then TH1Ds, into a new file, and returns each tree's number of entries. It is not atomic. */
export function writeRootFile(
  path: string,
  trees: Table[],
  histograms: HistogramData[] = [],
): Promise<number[]> {
  const names = plainNames([...trees, ...histograms].map(({ name }) => name));
  return withNewFile(path, async (file) => {
    const entries: number[] = [];
    for (const [index, tree] of trees.entries())
      entries.push(await writeTree(file, { ...tree, name: names[index] }));
    for (const [index, histogram] of histograms.entries())
      await writeHistogram(file, { ...histogram, name: names[trees.length + index] });
    return entries;
  });
}

/** The names are paths in another ROOT file, and so are kept exactly, with their folders. */
export function writeFriendTrees(path: string, trees: Table[]): Promise<void> {
  return withNewFile(path, async (file) => {
    for (const tree of trees) await writeTree(file, tree);
  });
}

import { open } from 'node:fs/promises';
import { writeHistogram, type HistogramData } from './histogram.ts';
import type { Table } from '../../batch.ts';
import { plainNames } from '../../names.ts';
import { RecordWriter } from './records.ts';
import { writeTree } from './tree.ts';

/** Streams TTrees, then TH1Ds, into a new file, and returns each tree's number of entries. It is not atomic. */
export async function writeRootFile(
  path: string,
  trees: Table[],
  histograms: HistogramData[] = [],
): Promise<number[]> {
  const names = plainNames([...trees, ...histograms].map(({ name }) => name));
  const handle = await open(path, 'w');
  try {
    const file = new RecordWriter(handle);
    const entries: number[] = [];
    for (const [index, tree] of trees.entries())
      entries.push(await writeTree(file, { ...tree, name: names[index] }));
    for (const [index, histogram] of histograms.entries())
      await writeHistogram(file, { ...histogram, name: names[trees.length + index] });
    await file.finish();
    return entries;
  } finally {
    await handle.close();
  }
}

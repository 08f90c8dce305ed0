import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { type Report, stageOf } from '../contract/progress.ts';
import { openFile, readColumns } from '../data/readers/index.ts';
import { unreadableFile } from '../data/readers/limits.ts';
import type { Batch } from '../data/readers/reader.ts';
import type { DescribeInput, DescribeResult, StoreInput } from '../data/store/catalogue.ts';
import { writeParquet } from '../data/store/parquet/write.ts';
import type { Part } from '../data/store/parts.ts';
import { writePart } from '../data/store/write-part.ts';
import { writeAtomically } from '../formats/atomic-write.ts';

export async function describeFiles(
  { paths, folder }: DescribeInput,
  report: Report,
): Promise<DescribeResult> {
  const described = [];
  for (const [index, path] of paths.entries()) {
    const reportFile = stageOf(report, index, paths.length, `Reading ${basename(path)}`);
    reportFile({ fraction: 0 });
    described.push(await openFile(path, folder, reportFile));
  }
  return described;
}

/** One new part for each request. */
export async function storeColumns({ requests, folder }: StoreInput, report: Report): Promise<Part[]> {
  const total = requests.reduce((sum, { entries }) => sum + entries, 0);
  let done = 0;
  const parts = [];
  for (const { location, columns, entries } of requests) {
    async function* batches(): AsyncGenerator<Batch> {
      for await (const batch of readColumns(
        location,
        columns.map(({ name }) => name),
      )) {
        yield batch;
        report({ fraction: (done += batch.rows) / total, message: `Reading ${basename(location.path)}` });
      }
    }
    const { part, rows } = await writePart(folder, columns, batches());
    // Parts are aligned by position, so a short one would pair values of different events.
    if (rows !== entries) {
      throw unreadableFile(location.path, `it is damaged, as it gave ${rows} of its ${entries} entries.`);
    }
    parts.push(part);
  }
  return parts;
}

/** Writes the toy jets as Parquet. */
export async function writeExample({ path }: { path: string }, report: Report): Promise<null> {
  const { toyJets } = await import('../data/example/toy-jets.ts');
  const { columns, batch } = toyJets(report);
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, (partial) => writeParquet(partial, columns, [batch]));
  return null;
}

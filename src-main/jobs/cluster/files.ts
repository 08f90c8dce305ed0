// A file of a production, as a batch job scores it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import { threadCount } from '../../kernels/threads.ts';
import { type FileOrder, scoreFile } from '../apply/file.ts';
import { renameFileSync } from '../../io/files/held-files.ts';
import { type Layout, partialOf, writeAnswer } from './folder.ts';

/** The job has its own scratch folder and threads, and leaves the output beside its answer. */
export interface FileWork extends Omit<FileOrder, 'output' | 'scratch' | 'threads'> {
  kind: 'file';
  output: Omit<FileOrder['output'], 'path'>;
}

const scratch = mkdtempSync(join(tmpdir(), 'separatrix-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
// Schedulers end a job with this signal, which by itself would leave the folder on the node.
process.on('SIGTERM', () => process.exit(143));

export async function doFile(layout: Layout, key: string, work: FileWork): Promise<void> {
  const output = { ...work.output, path: partialOf(layout.scores(key)) };
  const scores = await scoreFile({ ...work, output, scratch, threads: threadCount() }, () => undefined);
  if ('refusal' in scores) throw new InputError(scores.refusal);
  renameFileSync(output.path, layout.scores(key));
  writeAnswer(layout, key, scores);
}

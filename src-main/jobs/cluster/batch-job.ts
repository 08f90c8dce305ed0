// The entry of a batch job. Its arguments are the shared folder, the name of its array and its index in that.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, toFailure } from '../../contract/errors.ts';
import type { FileWork } from './files.ts';
import { arraySchema, isAnswered, layoutOf, publish, readJson, requireThisVersion } from './folder.ts';
import type { TrialsWork } from './trials.ts';

/** A node's view of a shared folder may be a minute old. */
const PATIENCE_SECONDS = 60;

async function main(folder: string, name: string, index: number): Promise<void> {
  const layout = layoutOf(folder);
  for (let second = 0; second < PATIENCE_SECONDS && !existsSync(layout.array(name)); second++)
    await sleep(1000);
  const { writer, threads, jobs } = readJson(layout.array(name), arraySchema);
  requireThisVersion(writer, folder);
  // The kernels read this as they load.
  if (writer.arch === process.arch) process.env.SEPARATRIX_ISA = writer.instructionSet;
  (await import('../../kernels/threads.ts')).setThreads(threads);
  writeFileSync(layout.started(name, index), '');

  for (const key of jobs[index]) {
    if (isAnswered(layout, key)) continue;
    const work = JSON.parse(readFileSync(layout.order(key), 'utf8')) as TrialsWork | FileWork;
    try {
      if (work.kind === 'file') await (await import('./files.ts')).doFile(layout, key, work);
      else await (await import('./trials.ts')).doTrials(layout, key, work);
    } catch (error) {
      // A refusal would be the same on any node. Anything else ends the job, and is tried again.
      if (!(error instanceof InputError)) throw error;
      publish(layout.failure(key), error.message);
    }
  }
}

const [folder, name, index] = process.argv.slice(2);
main(folder, name, Number(index)).then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(toFailure(error).message);
    process.exit(1);
  },
);

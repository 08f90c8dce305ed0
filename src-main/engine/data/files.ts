import { mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FileApi } from '../../contract/data/calls.ts';
import { InputError } from '../../contract/errors.ts';
import { matchInputs, tablesToScore } from '../../jobs/apply/inputs.ts';
import { convertedTable } from '../../inspection/convert.ts';
import { findFiles } from '../../io/files/find.ts';
import { writeAllOrNone } from '../../io/files/atomic-write.ts';
import { tableFormat, writeTable } from '../../io/write.ts';
import type { Workbench } from '../chosen-cut.ts';
import { fileOfModel } from '../models.ts';
import type { Job } from '../queue.ts';
import { removeFolder } from '../workspace.ts';
import type { Services } from './service.ts';

/** A long job with a scratch folder. That is the parent's to remove, as a cancel kills the child. */
export function withScratch<T>(
  { queue, folder }: Services,
  title: string,
  work: (job: Job, scratch: string) => Promise<T>,
): Promise<T> {
  return queue.submit({ title, lane: 'long' }, async (job) => {
    const scratch = await mkdtemp(join(folder, 'output-'));
    return work(job, scratch).finally(() => removeFolder(scratch));
  });
}

/** Adds their paths to the result. `write` fills partial files, so that a refusal or a cancel leaves nothing behind. */
export async function writeOutputs<T>(
  paths: string[],
  write: (partials: string[]) => Promise<T>,
): Promise<T & { files: string[] }> {
  return { ...(await writeAllOrNone(paths, write)), files: paths.map((path) => resolve(path)) };
}

export function fileApi(engine: Workbench): FileApi {
  const { data, session } = engine;
  const { threads, outputs: guard } = data.services;
  return {
    convert: async ({ path, ...choice }) => {
      const format = tableFormat(path);
      await guard.check([path]);
      const { analysis } = session;
      return withScratch(data.services, 'Converting', (job, scratch) =>
        writeAllOrNone([path], ([partial]) =>
          data.read(analysis, job, async (events) => {
            const table = await convertedTable(events, choice, format === 'root');
            const rows = await writeTable(partial, format, table, { scratch, signal: job.signal });
            return { rows, columns: table.columns.map(({ name }) => name) };
          }),
        ),
      );
    },

    matchInputs: async (options) => {
      const model = await fileOfModel(engine, options.model);
      const { recipe, cut } = await data.import('readScoringRecipe', model);
      const tables = await tablesToScore(data.store.catalogue, options.paths);
      return { ...matchInputs(recipe, tables, options.renames), cut: model.cut ?? cut };
    },

    applyModel: async (options) => {
      const { model, out, ids } = options;
      if (out === null && ids === null)
        throw new InputError('Choose a file for the scores, or a column of IDs.');
      const format = out === null ? null : tableFormat(out);
      const outputs = [
        ...(out === null ? [] : [out]),
        ...(ids ? [`${ids.stem}.signal.txt`, `${ids.stem}.background.txt`] : []),
      ];
      const read = [...options.paths, ...(options.explain?.reference ?? [])];
      const inputs = (await Promise.all(read.map(findFiles))).flat().map(({ path }) => path);
      await guard.check(outputs, { inputs: 'path' in model ? [...inputs, model.path] : inputs });

      // Choosing a run's cut may take a job of its own, which would wait for ever behind this one.
      const file = await fileOfModel(engine, model);
      return withScratch(data.services, 'Applying the model', (job, scratch) =>
        writeOutputs(outputs, (partials) =>
          job.inChild('apply', {
            ...options,
            model: file,
            scratch,
            threads,
            scores: format && { path: partials[0], format },
            idFiles: ids && { column: ids.column, paths: partials.slice(-2) },
          }),
        ),
      );
    },
  };
}

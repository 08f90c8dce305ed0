import { mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { ApplyOptions, FileApi } from '../../contract/data/calls.ts';
import { InputError } from '../../contract/errors.ts';
import { matchInputs, tablesToScore } from '../../jobs/apply/inputs.ts';
import { convertedTable } from '../../inspection/convert.ts';
import { findFiles } from '../../io/files/find.ts';
import { writeAllOrNone } from '../../io/files/atomic-write.ts';
import { tableFormat, writeTable } from '../../io/write.ts';
import type { Job } from '../queue.ts';
import { removeFolder } from '../workspace.ts';
import type { DataService } from './service.ts';

/** `modelOfRun` gives the file of a run's model, and the cut chosen for it. */
export function fileApi(
  data: DataService,
  modelOfRun: (id: string) => Promise<{ path: string; cut: number }>,
): FileApi {
  const { queue, session, folder, threads, outputs: guard } = data.services;
  const modelOf = async (model: ApplyOptions['model']): Promise<{ path: string; cut: number | null }> =>
    'run' in model ? modelOfRun(model.run) : { path: model.path, cut: null };
  // The scratch folder and the partial files are the parent's to remove, as a cancel kills the child.
  const write = <T>(
    title: string,
    outputs: string[],
    work: (job: Job, partials: string[], scratch: string) => Promise<T>,
  ): Promise<T> =>
    queue.submit({ title, lane: 'long' }, async (job) => {
      const scratch = await mkdtemp(join(folder, 'output-'));
      return writeAllOrNone(outputs, (partials) => work(job, partials, scratch)).finally(() =>
        removeFolder(scratch),
      );
    });

  return {
    convert: async ({ path, ...choice }) => {
      const format = tableFormat(path);
      await guard.check([path]);
      const { analysis } = session;
      return write('Converting', [path], (job, [partial], scratch) =>
        data.read(analysis, job, async (events) => {
          const table = await convertedTable(events, choice, format === 'root');
          const rows = await writeTable(partial, format, table, { scratch, signal: job.signal });
          return { rows, columns: table.columns.map(({ name }) => name) };
        }),
      );
    },

    matchInputs: async (options) => {
      const model = await modelOf(options.model);
      const { recipe, cut } = await data.import('readScoringRecipe', model);
      return {
        ...matchInputs(recipe, await tablesToScore(data.store.catalogue, options.paths), options.renames),
        cut: model.cut ?? cut,
      };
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
      const inputs = (await Promise.all(options.paths.map(findFiles))).flat().map(({ path }) => path);
      await guard.check(outputs, { inputs: 'path' in model ? [...inputs, model.path] : inputs });

      // Choosing a run's cut may take a job of its own, which would wait for ever behind this one.
      const { path: modelPath, cut } = await modelOf(model);
      const counts = await write('Applying the model', outputs, (job, partials, scratch) =>
        job.inChild('apply', {
          ...options,
          modelPath,
          cut,
          scratch,
          threads,
          scores: format && { path: partials[0], format },
          idFiles: ids && { column: ids.column, paths: partials.slice(-2) },
        }),
      );
      return { ...counts, files: outputs.map((path) => resolve(path)) };
    },
  };
}

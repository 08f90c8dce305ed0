import { copyFile, mkdtemp } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { type ExportApi, RESULTS_BINS } from '../contract/exports.ts';
import type { Part } from '../contract/runs/kind.ts';
import { writeAllOrNone } from '../io/files/atomic-write.ts';
import type { FrameFiles } from '../frames/files.ts';
import type { Staged } from '../jobs/exports/models.ts';
import type { Workbench } from './chosen-cut.ts';
import type { DataService, Services } from './data/service.ts';
import { modelOfRun } from './models.ts';
import type { Job } from './queue.ts';
import { removeFolder } from './workspace.ts';

interface Order {
  title: string;
  out: string;
  /** Files that must not be overwritten, besides the session's. */
  inputs: string[];
}

/** A child writes into a scratch folder, so that neither a refusal nor a cancel leaves anything beside `out`. */
async function publish<T>(
  { queue, folder, outputs }: Services,
  { title, out, inputs }: Order,
  stage: (job: Job, scratch: string) => Promise<Staged<T>>,
): Promise<T & { files: string[] }> {
  await outputs.check([out], { inputs });
  return queue.submit({ title, lane: 'long' }, async (job) => {
    const scratch = await mkdtemp(join(folder, 'export-'));
    try {
      const { files, result } = await stage(job, scratch);
      const paths = files.map(({ ending }) => out + ending);
      await outputs.check(paths, { inputs });
      await writeAllOrNone(paths, async (partials) => {
        for (const [index, partial] of partials.entries()) await copyFile(files[index].staged, partial);
      });
      return { ...result, files: paths.map((path) => resolve(path)) };
    } finally {
      await removeFolder(scratch);
    }
  });
}

export function exportApi(engine: Workbench & { data: DataService }): ExportApi {
  const { runs, data } = engine;
  const { queue } = data.services;
  return {
    exportFormats: async ({ id }) => {
      await engine.runs.model(id);
      const { folder } = runs.record(id);
      return queue.submit({ title: 'Listing formats', lane: 'short' }, (job) =>
        job.inChild('exportFormats', { folder }),
      );
    },

    exportModel: async ({ model, format, out, raw }) => {
      const source = 'path' in model ? { path: model.path, cut: null } : await modelOfRun(engine, model.run);
      return publish(data.services, { title: 'Exporting', out, inputs: [source.path] }, (job, scratch) =>
        job.inChild('exportModel', { ...source, format, raw, file: basename(out), scratch }),
      );
    },

    importModel: ({ path, out, features }) =>
      publish(data.services, { title: 'Importing a model', out, inputs: [path] }, (job, scratch) =>
        job.inChild('importModel', { path, features, scratch }),
      ),

    writeResults: async ({ models, out, bins = RESULTS_BINS }) => {
      const results = await Promise.all(models.map((id) => engine.runs.model(id)));
      if (results.some(({ retrained }) => retrained))
        throw new InputError(
          'A model retrained on all events has no test events. Choose the model that it came from.',
        );
      const records = models.map((id) => runs.record(id));
      const analysis = runs.analysisFor(records[0]);
      const columns = [...new Set(results.flatMap(({ features }) => features))];
      const auxiliary = analysis.spectators.filter((name) => !columns.includes(name));
      // The data's scores would show the signal-like region.
      const hasData = analysis.evaluation.unblinded && analysis.samples.some(({ role }) => role === 'data');
      return publish(
        data.services,
        { title: 'Writing the results', out, inputs: [] },
        async (job, scratch) => {
          const frameOf = (part: Part): Promise<FrameFiles> =>
            data.frame(analysis, part, { columns, auxiliary }, job);
          return job.inChild('writeResults', {
            folders: records.map(({ folder }) => folder),
            frames: {
              train: await frameOf('train'),
              test: await frameOf('test'),
              data: hasData ? await frameOf('data') : null,
            },
            samples: analysis.samples.map(({ name }) => name),
            bins,
            evaluation: analysis.evaluation,
            scratch,
          });
        },
      );
    },
  };
}

import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { type ExportApi, RESULTS_BINS } from '../contract/exports.ts';
import type { Part } from '../contract/runs/kind.ts';
import type { FrameFiles } from '../frames/files.ts';
import type { Workbench } from './chosen-cut.ts';
import { withScratch, writeOutputs } from './data/files.ts';
import { fileOfModel } from './models.ts';

export function exportApi(engine: Workbench): ExportApi {
  const { runs, data } = engine;
  const { queue, outputs } = data.services;
  return {
    exportFormats: async ({ id }) => {
      const { kind, folder, result } = runs.record(id);
      await (kind === 'reweight' ? result : runs.model(id));
      return queue.inChild({ title: 'Listing formats', lane: 'short' }, 'exportFormats', { folder });
    },

    exportModel: async ({ format, out, raw, ...order }) => {
      const model = await fileOfModel(engine, order.model);
      await outputs.check([out], { inputs: [model.path] });
      return withScratch(data.services, 'Exporting', async (job, scratch) => {
        // Only the child knows which files go with the model, so they wait in the scratch folder to be checked.
        const { endings, ...exported } = await job.inChild('exportModel', {
          model,
          format,
          raw,
          file: basename(out),
          scratch,
        });
        const paths = endings.map((ending) => out + ending);
        await outputs.check(paths, { inputs: [model.path] });
        return writeOutputs(paths, async (partials) => {
          for (const [index, partial] of partials.entries())
            await copyFile(join(scratch, `${index}`), partial);
          return exported;
        });
      });
    },

    importModel: async ({ path, out, features }) => {
      await outputs.check([out], { inputs: [path] });
      return queue.submit({ title: 'Importing a model', lane: 'long' }, (job) =>
        writeOutputs([out], ([partial]) => job.inChild('importModel', { path, features, partial })),
      );
    },

    writeResults: async ({ models, out, bins = RESULTS_BINS }) => {
      const results = await Promise.all(models.map((id) => engine.runs.classifier(id)));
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
      await outputs.check([out]);
      return queue.submit({ title: 'Writing the results', lane: 'long' }, async (job) => {
        const frameOf = (part: Part): Promise<FrameFiles> =>
          data.frame(analysis, part, { columns, auxiliary }, job);
        const frames = {
          train: await frameOf('train'),
          test: await frameOf('test'),
          data: hasData ? await frameOf('data') : null,
        };
        const folders = records.map(({ folder }) => folder);
        return writeOutputs([out], ([partial]) =>
          job.inChild('writeResults', { folders, frames, analysis, bins, partial }),
        );
      });
    },
  };
}

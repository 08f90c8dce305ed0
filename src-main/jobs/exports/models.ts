import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Exported, FormatOffer, Imported } from '../../contract/exports.ts';
import { exportOf, formatOffers } from '../../formats/exports/index.ts';
import { loneMembers } from '../../formats/exports/inputs.ts';
import { readAnyModel } from '../../formats/imports/index.ts';
import type { ModelFile } from '../../formats/model-file.ts';
import { storedModel } from '../runs/model-folder.ts';

interface ExportJob {
  model: ModelFile;
  format: string;
  file: string;
  raw: boolean;
  scratch: string;
}

export function exportFormats({ folder }: { folder: string }): FormatOffer[] {
  return formatOffers(storedModel(folder));
}

/** It numbers its files in the scratch folder. `endings` has what each one's name adds to the name asked for. */
export async function exportModel(job: ExportJob): Promise<Omit<Exported, 'files'> & { endings: string[] }> {
  const { path, ...cut } = job.model;
  const { model } = await readAnyModel(path);
  const { files, ...result } = await exportOf({ ...model, ...cut }, job.format, job.file, job.raw);
  for (const [index, { content }] of files.entries()) await writeFile(join(job.scratch, `${index}`), content);
  return { ...result, endings: files.map(({ ending }) => ending) };
}

export async function importModel(job: {
  path: string;
  features: string[] | null;
  partial: string;
}): Promise<Imported> {
  const { model, notes } = await readAnyModel(job.path);
  const { recipe } = model;
  const features = job.features ?? recipe.features;
  if (features.length !== recipe.features.length)
    throw new InputError(
      `${job.path} has ${recipe.features.length} features, but ${features.length} names were given.`,
    );
  const formulas = recipe.formulas.filter(
    ({ name }) => features.includes(name) || !recipe.features.includes(name),
  );
  const renamed = new Map(recipe.features.map((name, at) => [name, features[at]]));
  const sentinels = recipe.sentinels.map(({ value, columns }) => ({
    value,
    columns: columns && columns.map((name) => renamed.get(name) ?? name),
  }));
  const imported = { ...model, recipe: { ...recipe, features, formulas, sentinels } };
  await writeFile(job.partial, JSON.stringify(imported));
  const trees = sum(loneMembers(model), ({ classifier: { predictor } }) =>
    predictor.kind === 'trees' ? predictor.trees.length : 0,
  );
  return { features, trees, notes };
}

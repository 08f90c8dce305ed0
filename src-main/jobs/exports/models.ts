import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import type { Exported, FormatOffer, Imported } from '../../contract/exports.ts';
import { exportOf, formatOffers } from '../../formats/exports/index.ts';
import { readAnyModel } from '../../formats/imports/index.ts';
import { writeModel } from '../../formats/model-file.ts';
import { storedModel } from '../runs/model-folder.ts';

/** What a job made, left in its scratch folder for the parent to put in place. */
export interface Staged<T> {
  /** `ending` is what the file's name adds to the one asked for. */
  files: { ending: string; staged: string }[];
  result: T;
}

interface ExportJob {
  path: string;
  /** In place of the file's. */
  cut: number | null;
  cutFor?: string;
  format: string;
  file: string;
  raw: boolean;
  scratch: string;
}

export function exportFormats({ folder }: { folder: string }): FormatOffer[] {
  return formatOffers(storedModel(folder));
}

export async function exportModel(job: ExportJob): Promise<Staged<Omit<Exported, 'files'>>> {
  const { model } = await readAnyModel(job.path);
  const { files, ...result } = await exportOf(
    job.cut === null ? model : { ...model, cut: job.cut, cutFor: job.cutFor },
    job.format,
    job.file,
    job.raw,
  );
  const places = files.map(({ ending }, index) => ({ ending, staged: join(job.scratch, `${index}`) }));
  for (const [index, { content }] of files.entries()) await writeFile(places[index].staged, content);
  return { files: places, result };
}

export async function importModel(job: {
  path: string;
  features: string[] | null;
  scratch: string;
}): Promise<Staged<Imported>> {
  const { model, notes } = await readAnyModel(job.path);
  const { recipe, classifier } = model;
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
  const staged = join(job.scratch, 'model.json');
  await writeModel(staged, { ...model, recipe: { ...recipe, features, formulas, sentinels } });
  const trees = classifier.predictor.kind === 'trees' ? classifier.predictor.trees.length : 0;
  return { files: [{ ending: '', staged }], result: { features, trees, notes } };
}

import { writeFile } from 'node:fs/promises';
import { type Model, MODEL_FORMAT, type ModelCut, modelSchema } from '../contract/model/file.ts';
import { writeText } from '../io/files/atomic-write.ts';
import { type JsonFormat, readVersioned } from './versioned-json.ts';

export const modelFile: JsonFormat<Model> = {
  format: MODEL_FORMAT,
  title: 'model',
  schema: modelSchema,
  migrate: (migration, model) => migration.model(model),
};

export function readModel(path: string): Promise<Model> {
  return readVersioned(modelFile, path);
}

export function writeModel(path: string, model: Model): Promise<void> {
  return writeText(path, JSON.stringify(model));
}

/** Gives a run's stored model the cut that was chosen for it. `partial` is a new file, which the caller moves into place. */
export async function copyModel({
  path,
  partial,
  ...cut
}: ModelCut & { path: string; partial: string }): Promise<null> {
  await writeFile(partial, JSON.stringify({ ...(await readModel(path)), ...cut }), { flush: true });
  return null;
}
